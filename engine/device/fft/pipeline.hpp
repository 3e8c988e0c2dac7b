#pragma once

#include <memory>

#include "engine/device/compute/context.hpp"
#include "engine/device/fft/pass.hpp"
#include "engine/device/fft/recipe.hpp"
#include "engine/device/fft/slab.hpp"
#include "engine/device/fft/transform.hpp"

namespace spinodal {

/// The macros of kernels/core, for that many fields and that size of a reduction's work-groups.
Generated core_macros(const Workload& workload, const Layout& layout, std::size_t group,
                      const Communicator& communicator = {});

/// The spectral pipeline on one grid. A back end supplies the transforms and owns the layout of spectra.
/// Fields are one plain [field][z][y][x] array of its slab's cells, and every transform takes all of them. It
/// has its own in-order queue, and belongs to one thread at a time.
class Pipeline {
public:
    virtual ~Pipeline() = default;

    virtual Recipe recipe() const = 0;
    /// The driver has failed with an earlier recipe, so other kernels should ask little of it too.
    bool is_fallback = false;

    const Grid& grid() const { return grid_; }
    const Communicator& communicator() const { return context_->communicator(); }
    /// The whole grid, unless the communicator is distributed.
    const Slab& slab() const { return slab_; }
    std::size_t cells() const { return slab_.cells().count; }
    const Layout& layout() const { return layout_; }
    std::size_t fields() const { return fields_; }
    /// Of all fields together.
    std::size_t modes() const { return fields_ * layout_.modes(); }
    Precision precision() const { return precision_; }
    Context& context() const { return *context_; }
    const std::shared_ptr<Context>& shared_context() const { return context_; }
    const Queue& queue() const { return queue_; }

    Buffer make_buffer(std::size_t size) const { return {queue_, precision_, size}; }
    Buffer make_field() const { return make_buffer(fields_ * cells()); }
    Buffer make_spectrum() const { return make_buffer(2 * modes()); }

    /// Starts to compile that file, with the macros of kernels/core. All that is asked for before the first
    /// use of a kernel is built side by side.
    Program build(const std::string& path, const Generated& generated = {}) const;
    Kernel kernel(const Program& program, const std::string& name) const {
        return {queue_, precision_, program, name};
    }
    /// Starts to compile a pass, which may have up to most_channels() each way.
    Pass build_pass(const PassSource& source) const;
    /// Never fewer than the fields.
    virtual std::size_t most_channels() const { return usual_channels(fields_); }
    static std::size_t usual_channels(std::size_t fields) { return std::max<std::size_t>(fields, 4); }

    /// Enqueues that many cycles.
    void run(const Pass& pass, std::int64_t cycles = 1);
    /// The same, for a caller that has not touched the pass's spectra since it last ran. Where the next input
    /// of the inverse is still loaded, that saves the first visit.
    void resume(const Pass& pass, std::int64_t cycles);
    /// For a caller that has replaced the spectra, and runs no other pass before it resumes.
    void unload() { loaded_by_ = nullptr; }
    /// Straight after a pass with both stages: the inverse transform of what its last visit returned.
    void finish_inverse(Buffer& field);

    /// Enqueues all of a self-controlled pass, which takes at most so many cycles. Only a chain does that
    /// without waiting. Any other first enqueues those that are expected, which has no bearing on the result.
    void run_to_end(const Pass& pass, int expected_cycles, std::int64_t most_cycles);
    /// Waits for that, and returns the notes of its control block. `cycles` gets their number.
    std::vector<double> notes_of(const Pass& pass, int& cycles);

    void forward(const Buffer& field, Buffer& spectrum);
    void inverse(const Buffer& spectrum, Buffer& field);
    /// A time step that belongs to no model (kernels/device/fft/plain_pass.cl). Tuning times it, and the
    /// self-check holds it to its known result.
    const Pass& trial(const Buffer& state, const Real4& unit, double cubic);

    /// Single FFTs enqueued so far.
    std::int64_t transforms() const { return transforms_; }

    /// Starts to build the plain transforms, which all of the above need.
    void prepare();
    /// Waits for all that is being built. The first call also tests the plain transforms on a known signal,
    /// unless they have passed in this context before.
    /// Throws a DeviceFault where a kernel is refused or wrong.
    void check();

protected:
    struct Launch {
        const Buffer& control_block;
        int job;
        std::size_t channels;
        bool has_sums;
    };

    Pipeline(std::shared_ptr<Context> context, const Workload& workload, const Layout& layout);

    /// The kernels around a pass's functions.
    virtual Pass::Kernels assemble(const PassSource& source) const = 0;
    /// Makes its work array large enough for so many channels. What it held is lost.
    virtual void make_room(std::size_t channels) = 0;
    /// These bind the back end's arguments, from the third on, and launch.
    virtual void run_modes(Kernel& kernel, const Launch& launch) = 0;
    virtual void run_cells(Kernel& kernel, const Launch& launch) = 0;
    /// The halves of cycles from one up to another, where the even ones are visits.
    virtual void run_chain(Kernel& /*kernel*/, Channels /*channels*/, int /*from*/, int /*to*/) {}
    /// Any parts of the transforms that lie between a visit and the map, or between the map and a visit.
    virtual void run_between(Direction direction, const Launch& launch) = 0;
    /// Whether an inverse transform leaves its input as it was.
    virtual bool inverse_keeps_input() const = 0;
    /// Whether all its launches can take their job from the control block.
    virtual bool reads_control_block() const { return false; }

private:
    /// Enqueues halves of cycles, as for run_chain(). The job's ends belong to the first and the last. In a
    /// self-controlled pass it is the job of the first cycle.
    void walk(const Pass& pass, std::int64_t from, std::int64_t to, int job);
    void run_half(const Pass& pass, bool of_cells, int job);
    void share_sums(const Pass& pass) const;

    std::shared_ptr<Context> context_;
    Grid grid_;
    Slab slab_;
    Layout layout_;
    Precision precision_;
    std::size_t fields_;
    std::size_t room_;  ///< The channels that the work array holds.
    Queue queue_;
    mutable std::vector<Program> awaited_;
    std::optional<Pass> plain_;
    std::optional<Program> self_check_;  ///< Until it has been run.
    const Pass* loaded_by_ = nullptr;
    std::int64_t transforms_ = 0;
};

}  // namespace spinodal

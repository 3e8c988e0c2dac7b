#pragma once

#include <memory>

#include "engine/compute/context.hpp"
#include "engine/compute/kernel.hpp"
#include "engine/compute/source.hpp"
#include "engine/fft/recipe.hpp"

namespace spinodal {

/// Which transforms a pass holds: the inverse (load), the forward (store), or both. With `once` it holds
/// both, but its trips do not chain, which spares starting the next.
enum class PassKind { load, store, both, once };

/// How many arrays a pass takes to real space, and how many it brings back.
struct Channels {
    std::size_t inputs = 0;
    std::size_t outputs = 0;

    std::size_t most() const { return std::max(inputs, outputs); }
    PassKind kind() const {
        return inputs == 0 ? PassKind::store : outputs == 0 ? PassKind::load : PassKind::once;
    }
};

/// The macros of kernels/core, for that many fields and that size of a reduction's work-groups.
Generated core_macros(const Workload& workload, const Layout& layout, std::size_t group);
/// What a back end's kernels need to wrap the pass at that path.
Generated pass_source(PassKind kind, Channels channels, const std::string& path);

/// One trip from Fourier space to real space and back, or half of one:
///
///     visit_mode → inverse FFT → map_cell → forward FFT → visit_mode
///
/// Its OpenCL source, such as kernels/solver/semi_implicit.cl, defines three functions:
///
///     cplx fetch_mode(Mode, MODE_ARGUMENTS)     reads what visit_mode needs, early enough to hide the wait
///     cplx visit_mode(Mode, cplx fetched, cplx transformed, bool first, MODE_ARGUMENTS)
///                                               uses the forward transform, unless `first`, and returns the
///                                               next input of the inverse
///     void map_cell(index_t cell, real* u, CELL_ARGUMENTS)
///                                               replaces the values of all fields in that cell
///
/// It also defines those two lists, and their bare names as MODE_PASSED and CELL_PASSED. They are kept apart
/// and short because each argument slows a launch, and launches are all that a small grid costs.
///
/// Its channels are the fields, unless it is built with others. FIELDS is then the larger of the two counts,
/// and a visit must ignore the channels that it does not have.
///
/// One visit both ends a trip and starts the next, and the first visit runs the same compiled code, so how
/// trips are grouped into calls does not change a bit of the result.
class Pass {
public:
    /// A `chain` makes whole trips in one launch. Its last arguments are both lists.
    Pass(PassKind kind, Kernel first_visit, Kernel cells, Kernel visit, std::optional<Kernel> chain = {});

    template <typename... Arguments>
    Pass& bind_modes(const Arguments&... arguments) {
        for (Kernel* kernel : {&first_visit_, &visit_}) kernel->bind_last(arguments...);
        if (chain_) chain_->bind_from(chain_arguments, arguments...);
        return *this;
    }

    template <typename... Arguments>
    Pass& bind_cells(const Arguments&... arguments) {
        cells_.bind_last(arguments...);
        if (chain_) chain_->bind_last(arguments...);
        return *this;
    }

private:
    friend class Pipeline;
    static constexpr cl_uint chain_arguments = 5;  ///< Those of the back end, which come first.

    PassKind kind_;
    Channels channels_;
    /// A back end binds its work array at each launch, since that may have grown.
    mutable Kernel first_visit_;
    mutable Kernel cells_;
    mutable Kernel visit_;
    mutable std::optional<Kernel> chain_;
};

/// The spectral pipeline on one grid. A back end supplies the transforms and owns the layout of spectra.
/// Fields are one plain [field][z][y][x] array, and every transform takes all of them. It has its own
/// in-order queue, and belongs to one thread at a time.
class Pipeline {
public:
    virtual ~Pipeline() = default;

    virtual Recipe recipe() const = 0;

    const Grid& grid() const { return grid_; }
    const Layout& layout() const { return layout_; }
    std::size_t fields() const { return fields_; }
    /// Of all fields together.
    std::size_t modes() const { return fields_ * layout_.modes(); }
    Precision precision() const { return precision_; }
    Context& context() const { return *context_; }
    const cl::CommandQueue& queue() const { return queue_; }

    Buffer make_buffer(std::size_t size) const { return {queue_, precision_, size}; }
    Buffer make_field() const { return make_buffer(fields_ * grid_.cells()); }
    Buffer make_spectrum() const { return make_buffer(2 * modes()); }

    /// Compiles that file, with the macros of kernels/core. Safe to call from several threads.
    cl::Program build(const std::string& path, const Generated& generated = {}) const;
    Kernel kernel(const cl::Program& program, const char* name) const {
        return {queue_, precision_, program, name};
    }

    /// Safe to call from several threads.
    Pass build_pass(PassKind kind, const std::string& path, const Generated& generated = {}) const;
    /// With channels of its own, up to most_channels() each way. Its trips do not chain.
    Pass build_pass(Channels channels, const std::string& path, const Generated& generated) const;
    /// Never fewer than the fields.
    virtual std::size_t most_channels() const { return usual_channels(fields_); }
    static std::size_t usual_channels(std::size_t fields) { return std::max<std::size_t>(fields, 4); }

    /// Enqueues that many trips.
    void run(const Pass& pass, std::int64_t trips = 1);
    /// The same, for a caller that has not touched the pass's spectra since it last ran. Where the next input
    /// of the inverse is still loaded, that saves the first visit.
    void resume(const Pass& pass, std::int64_t trips);
    /// For a caller that has replaced the spectra, and runs no other pass before it resumes.
    void unload() { loaded_by_ = nullptr; }
    /// Straight after a pass with both stages: the inverse transform of what its last visit returned.
    void finish_inverse(Buffer& field);

    void forward(const Buffer& field, Buffer& spectrum);
    void inverse(const Buffer& spectrum, Buffer& field);

    /// Single FFTs enqueued so far.
    std::int64_t transforms() const { return transforms_; }

    /// Builds the plain transforms and tests them on a known signal, and `for_stepping` a whole trip too.
    /// Throws a DeviceFault where they are wrong.
    void prepare(bool for_stepping = true);

protected:
    Pipeline(std::shared_ptr<Context> context, const Workload& workload, const Layout& layout);

    /// The kernels around a pass's functions, which they include as generated/pass.cl.
    virtual Pass assemble(PassKind kind, const Generated& pass) const = 0;
    /// Makes its work array large enough for so many channels. What it held is lost.
    virtual void make_room(std::size_t channels) = 0;
    virtual void run_modes(Kernel& kernel, std::size_t channels) = 0;
    virtual void run_cells(Kernel& kernel, Channels channels) = 0;
    virtual void run_chain(Kernel& /*kernel*/, std::int64_t /*trips*/) {}
    /// Whether an inverse transform leaves its input as it was.
    virtual bool inverse_keeps_input() const = 0;

private:
    Pass build_pass(PassKind kind, Channels channels, const std::string& path,
                    const Generated& generated) const;

    std::shared_ptr<Context> context_;
    Grid grid_;
    Layout layout_;
    Precision precision_;
    std::size_t fields_;
    std::size_t room_;  ///< The channels that the work array holds.
    cl::CommandQueue queue_;
    std::optional<Pass> forward_;
    std::optional<Pass> inverse_;
    const Pass* loaded_by_ = nullptr;
    std::int64_t transforms_ = 0;
};

}  // namespace spinodal

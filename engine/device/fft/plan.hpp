#pragma once

#include "engine/device/compute/kernel.hpp"
#include "engine/device/fft/vkfft.hpp"

namespace spinodal {

/// A transform, ready to run on any buffers. Every failure of its own is a PlanError.
///
/// It writes nothing but the output's elements, and leaves a separate input as it was. It is fastest with the
/// default placements, unless it is complex to real out of place. Any other side costs one more pass.
class Plan {
public:
    /// Builds the kernels, which can take seconds.
    Plan(std::shared_ptr<Context> context, Queue queue, const Transform& transform,
         const PlanOptions& options = {});

    /// "VkFFT 1.2.26".
    static std::string library() { return "VkFFT " + Vkfft::version(); }

    /// The real numbers of the work area: no fewer than a plan will need, and just what this one needs.
    /// Tables of twiddles are not counted.
    static std::size_t estimate_work_size(const Device& device, const Transform& transform,
                                          const PlanOptions& options = {});
    std::size_t work_size() const;

    /// Without one, it makes its own when it first runs. Plans on one queue may share theirs, and each keeps
    /// it alive.
    void set_work_area(const Buffer& work);
    /// For later runs. It must belong to the same context.
    void set_queue(Queue queue);

    /// These only enqueue. A real transform has one direction, and a complex one goes forward by default.
    void execute(const Buffer& input, Buffer& output, std::optional<Direction> direction = {});
    void execute(Buffer& data, std::optional<Direction> direction = {}) { execute(data, data, direction); }

private:
    /// The way from the input to the output: gather, VkFFT's `core`, and scatter.
    struct Route {
        Route(const Device& device, const Transform& transform, const PlanOptions& options);

        Transform core;
        bool gathers = true;
        std::size_t staging_size =
            0;  ///< The core works on that much of the work area, or else on the output.
    };

    void require_fit(const Buffer& buffer, std::size_t size, const char* name, PlanError::Cause cause) const;
    void rearrange(const Memory& source, const Side& from, const Memory& target, const Side& to);

    std::shared_ptr<Context> context_;
    Queue queue_;
    Transform transform_;
    Route route_;
    std::optional<Vkfft> library_;  ///< One point is its own transform.
    Program program_;
    std::optional<Kernel> rearrange_;
    Memory staging_;
    Memory scratch_;
};

}  // namespace spinodal

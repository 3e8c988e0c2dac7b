#pragma once

#include <functional>

#include "engine/device/fft/plan.hpp"
#include "engine/device/workbench/variant.hpp"

namespace spinodal {

/// The device cannot run that variant on that transform. The text says why.
class Unavailable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A variant, ready to run. Both calls only enqueue.
struct Contestant {
    std::function<void()> run;
    std::function<void()> collect = [] {
    };  ///< Puts the result into the problem's output, if it lies elsewhere.
};

/// What all variants share: a batch of packed 1D transforms out of place, with its input and output.
class FftProblem {
public:
    FftProblem(std::shared_ptr<Context> context, const Transform& transform, std::span<const double> input);

    /// Builds its kernels, and fills the output with NaN. The contestant must not outlive the problem.
    Contestant prepare(const Variant& variant);

    Context& context() const { return *context_; }
    const Queue& queue() const { return queue_; }
    const Transform& transform() const { return transform_; }
    const Buffer& input() const { return input_; }
    const Buffer& output() const { return output_; }
    /// exp(−2πi j/size), over half a turn with both ends.
    const Buffer& twiddles();

private:
    std::shared_ptr<Context> context_;
    Queue queue_;
    Transform transform_;
    Buffer input_;
    Buffer output_;
    std::optional<Buffer> twiddles_;
};

}  // namespace spinodal

#include "engine/device/workbench/problem.hpp"

#include "engine/device/fft/twiddles.hpp"
#include "engine/device/workbench/own_transform.hpp"

namespace spinodal {

FftProblem::FftProblem(std::shared_ptr<Context> context, const Transform& transform,
                       std::span<const double> input)
    : context_(std::move(context)),
      queue_(context_->make_queue()),
      transform_(transform),
      input_(queue_, transform.precision, transform.input().reach()),
      output_(queue_, transform.precision, transform.output().reach()) {
    input_.write(input);
}

Contestant FftProblem::prepare(const Variant& variant) {
    output_.fill(NAN, 0, output_.size());
    if (variant.algorithm == Variant::Algorithm::copy)
        return {[this] { output_.copy_from(input_, 0, std::min(input_.size(), output_.size()), 0); }};
    if (variant.algorithm == Variant::Algorithm::vkfft)
        return {[this, plan = std::make_shared<Plan>(context_, queue_, transform_)] {
            plan->execute(input_, output_);
        }};
    const auto own = std::make_shared<OwnTransform>(*this, variant);
    return {[own] { own->run(); }, [own] { own->collect(); }};
}

const Buffer& FftProblem::twiddles() {
    if (!twiddles_) {
        const std::vector<double> table = twiddle_table(transform_.size[0], transform_.size[0] / 2 + 1);
        twiddles_.emplace(queue_, transform_.precision, table.size()).write(table);
    }
    return *twiddles_;
}

}  // namespace spinodal

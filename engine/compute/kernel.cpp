#include "engine/compute/kernel.hpp"

namespace spinodal {

void Kernel::run_groups(std::size_t groups, std::size_t group_size) const {
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, groups * group_size, group_size);
}

void Kernel::run_items(std::size_t items) const {
    run_groups((items + usual_group() - 1) / usual_group(), usual_group());
}

void Kernel::set(cl_uint index, double value) {
    if (precision_ == Precision::fp64) {
        kernel_.setArg(index, value);
    } else {
        kernel_.setArg(index, static_cast<float>(value));
    }
}

void Kernel::set(cl_uint index, std::span<const double> values) {
    if (precision_ == Precision::fp64) {
        kernel_.setArg(index, values.size_bytes(), values.data());
    } else {
        const std::vector<float> narrowed(values.begin(), values.end());
        kernel_.setArg(index, narrowed.size() * sizeof(float), narrowed.data());
    }
}

}  // namespace spinodal

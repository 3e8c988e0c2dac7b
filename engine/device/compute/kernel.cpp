#include "engine/device/compute/kernel.hpp"

namespace spinodal {

void Kernel::find() const {
    if (kernel_() != nullptr) return;
    kernel_ = cl::Kernel(program_.get(), name_.c_str());
    argument_count_ = kernel_.getInfo<CL_KERNEL_NUM_ARGS>();
    largest_group_ = kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(queue_.getInfo<CL_QUEUE_DEVICE>());
}

std::size_t Kernel::usual_group() const {
    find();
    return std::min<std::size_t>(256, largest_group_);
}

void Kernel::run_groups(std::size_t groups, std::size_t group_size) const {
    find();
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

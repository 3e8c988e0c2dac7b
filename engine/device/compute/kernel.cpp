#include "engine/device/compute/kernel.hpp"

#include "engine/device/compute/shared_launches.hpp"

namespace spinodal {

void Kernel::find() const {
    if (largest_group_ > 0) return;
    if (SharedLaunches* launches = queue_.shared()) {
        shared_ = &launches->kernel(program_.get(), name_);
        argument_count_ = shared_->argument_count;
        arguments_ = std::make_shared<KernelArguments>(
            KernelArguments{std::vector<KernelArguments::Entry>(argument_count_)});
        largest_group_ = shared_->largest_group;
        return;
    }
    kernel_ = cl::Kernel(program_.get(), name_.c_str());
    argument_count_ = kernel_.getInfo<CL_KERNEL_NUM_ARGS>();
    largest_group_ =
        kernel_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(queue_.handle().getInfo<CL_QUEUE_DEVICE>());
}

std::size_t Kernel::usual_group() const {
    find();
    return std::min<std::size_t>(256, largest_group_);
}

void Kernel::run_groups(std::size_t groups, std::size_t group_size) const {
    find();
    if (shared_ == nullptr) {
        queue_.handle().enqueueNDRangeKernel(kernel_, cl::NullRange, groups * group_size, group_size);
        return;
    }
    if (!arguments_->row) arguments_->make_row();
    queue_.note({shared_, arguments_, groups, group_size});
}

void Kernel::run_items(std::size_t items) const {
    run_groups((items + usual_group() - 1) / usual_group(), usual_group());
}

KernelArguments& Kernel::changed_arguments() {
    if (arguments_.use_count() > 1)
        arguments_ = std::make_shared<KernelArguments>(KernelArguments{arguments_->entries});
    arguments_->row.reset();
    return *arguments_;
}

void Kernel::set(cl_uint index, const Memory& memory) {
    if (shared_ == nullptr) {
        kernel_.setArg(index, memory.handle());
    } else if (arguments_->entries.at(index).memory != memory) {
        changed_arguments().entries[index].memory = memory;
    }
}

void Kernel::set_bytes(cl_uint index, const void* bytes, std::size_t size) {
    const std::string_view value(static_cast<const char*>(bytes), size);
    if (shared_ == nullptr) {
        kernel_.setArg(index, size, bytes);
    } else if (arguments_->entries.at(index).value != value) {
        changed_arguments().entries[index].value = value;
    }
}

void Kernel::set(cl_uint index, std::span<const double> values) {
    if (precision_ == Precision::fp64) return set_bytes(index, values.data(), values.size_bytes());
    const std::vector<float> narrowed(values.begin(), values.end());
    set_bytes(index, narrowed.data(), narrowed.size() * sizeof(float));
}

}  // namespace spinodal

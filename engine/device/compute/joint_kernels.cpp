#include "engine/device/compute/joint_kernels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/device/compute/source.hpp"

namespace spinodal {
namespace {

/// Empty for a kernel that takes anything but values and global memory.
std::string wrapper_of(const cl::Kernel& kernel, const cl::Device& device) {
    std::string reads;
    std::vector<std::string> names;
    for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
        const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(i);
        const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i);
        const std::string& name = names.emplace_back(fmt::format("argument_{}", i));
        if (type.starts_with("image")) return {};
        if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL) {
            reads += fmt::format("    global void* {} = NEXT_POINTER;\n", name);
        } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
            reads += fmt::format("    const {0} {1} = NEXT_VALUE({0});\n", type, name);
        } else {
            return {};
        }
    }
    const std::size_t items = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device)[0];
    return fmt::format(
        "kernel {0} void joint_{1}(JOINT_ARGUMENTS) {{\n    FIND_OWN_ROW;\n{2}    {1}({3});\n}}\n",
        items > 0 ? fmt::format("__attribute__((reqd_work_group_size({}, 1, 1)))", items) : "",
        kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(), reads, fmt::join(names, ", "));
}

}  // namespace

std::string joint_kernels_text(cl::Program program, const cl::Device& device) {
    std::vector<cl::Kernel> kernels;
    program.createKernels(&kernels);
    std::string text = program_text("kernels/core/ensemble.cl", {});
    for (const cl::Kernel& kernel : kernels) text += wrapper_of(kernel, device);
    return text;
}

cl::Kernel joint_kernel(const cl::Program& program, const std::string& name, const cl::Device& device) {
    const std::string joint_name = "joint_" + name;
    if ((';' + program.getInfo<CL_PROGRAM_KERNEL_NAMES>() + ';').find(';' + joint_name + ';') ==
        std::string::npos)
        return {};
    const auto local_bytes = [&](const cl::Kernel& kernel) {
        return kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
    };
    // OpenCL leaves it to the driver whether a kernel that another calls keeps its local arrays.
    cl::Kernel joint(program, joint_name.c_str());
    return local_bytes(joint) > 0 || local_bytes(cl::Kernel(program, name.c_str())) == 0 ? joint
                                                                                         : cl::Kernel();
}

}  // namespace spinodal

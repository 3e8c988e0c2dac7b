#pragma once

#include <CL/opencl.hpp>

namespace spinodal {

/// The source of a wrapper for each kernel of a program, which runs it for many members of an ensemble
/// (kernels/core/ensemble.cl). It goes after the program's own. That must be built with -cl-kernel-arg-info.
std::string joint_kernels_text(cl::Program program, const cl::Device& device);

/// The wrapper of that kernel, or null where the driver cannot have one.
cl::Kernel joint_kernel(const cl::Program& program, const std::string& name, const cl::Device& device);

}  // namespace spinodal

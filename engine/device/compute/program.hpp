#pragma once

#include <CL/opencl.hpp>
#include <future>

namespace spinodal {

/// A program that is being built aside. `get()` waits for it, and throws where the compiler refused it.
using Program = std::shared_future<cl::Program>;

}  // namespace spinodal

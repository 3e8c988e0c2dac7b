#include "engine/device/compute/failure.hpp"

#include <fmt/format.h>

#include <CL/opencl.hpp>

namespace spinodal {

bool is_lack_of_memory(int code) {
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
           code == CL_OUT_OF_HOST_MEMORY;
}

std::string explain(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
        return "This computer ran out of memory. Use a smaller grid, or close other programs.";
    }
    const auto* opencl = dynamic_cast<const cl::Error*>(&error);
    if (opencl == nullptr) return error.what();
    const int code = opencl->err();
    return fmt::format("{} (OpenCL error {} in {}).",
                       is_lack_of_memory(code)
                           ? "The device ran out of memory or resources. Use a smaller grid or single "
                             "precision, or close other programs that use it"
                           : "The OpenCL driver failed. Try another device, or update the driver",
                       code, error.what());
}

std::string cause_of(const std::exception& error) {
    if (const auto* fault = dynamic_cast<const DeviceFault*>(&error)) return fault->cause();
    if (const auto* opencl = dynamic_cast<const cl::Error*>(&error))
        return fmt::format("The driver refused {} with OpenCL error {}", error.what(), opencl->err());
    const std::string text = explain(error);
    return text.substr(0, std::min(text.find(". "), text.size() - (text.ends_with('.') ? 1 : 0)));
}

}  // namespace spinodal

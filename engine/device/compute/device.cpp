#include "engine/device/compute/device.hpp"

#include <fmt/format.h>

#include <CL/opencl.hpp>
#include <algorithm>
#include <tuple>

#include "engine/support/error.hpp"
#include "engine/support/system/environment.hpp"
#include "engine/support/system/os.hpp"

namespace spinodal {
namespace {

Device describe(const cl::Device& device, const cl::Platform& platform, int number) {
    constexpr cl_uint nvidia = 0x10DE;
    constexpr cl_uint amd = 0x1002;
    const cl_uint vendor = device.getInfo<CL_DEVICE_VENDOR_ID>();
    cl_uint compute_capability = 0;
    if (vendor == nvidia)
        clGetDeviceInfo(device(), CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof(cl_uint), &compute_capability,
                        nullptr);
    const std::string version = device.getInfo<CL_DEVICE_VERSION>();
    return {.id = device(),
            .number = number,
            .name = device.getInfo<CL_DEVICE_NAME>(),
            .platform = platform.getInfo<CL_PLATFORM_NAME>(),
            .is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
            .has_double = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0,
            .shares_host_memory = device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != 0,
            .memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
            .largest_buffer = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
            .local_memory = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
            .largest_group = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
            .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
            .coalesced_bytes = vendor == nvidia || vendor == amd ? 32U : 64U,
            .driver = platform.getInfo<CL_PLATFORM_VERSION>() + ", " + version + ", " +
                      device.getInfo<CL_DRIVER_VERSION>(),
            .is_too_old = version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"),
            .compute_capability = compute_capability};
}

}  // namespace

std::vector<Device> list_devices() {
    // PoCL starts here, and lets LLVM take over the signals. It does so only once.
    const std::shared_ptr<void> handlers = os::keep_signal_handlers();
    std::vector<Device> found;
    std::vector<cl::Platform> platforms;
    // Khronos's loader cuts this variable at its first colon, which would hide drivers from the processes
    // that we start.
    constexpr const char* drivers_variable = "OCL_ICD_FILENAMES";
    const std::string drivers = environment_variable(drivers_variable);
    try {
        cl::Platform::get(&platforms);
    } catch (const cl::Error&) {
        platforms.clear();  // The loader reports "no driver" as an error.
    }
    if (environment_variable(drivers_variable) != drivers)
        set_environment_variable(drivers_variable, drivers);
    for (const cl::Platform& platform : platforms) {
        try {
            // With their usual method, PoCL 6 aborts on some kernels and PoCL 7 miscompiles some of VkFFT's.
            const std::string version = platform.getInfo<CL_PLATFORM_VERSION>();
            if (version.find("PoCL 6.") != std::string::npos || version.find("PoCL 7.") != std::string::npos)
                default_environment_variable("POCL_WORK_GROUP_METHOD", "cbs");
            std::vector<cl::Device> devices;
            platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
            for (const auto& device : devices)
                found.push_back(describe(device, platform, static_cast<int>(found.size())));
        } catch (const cl::Error&) {
            continue;  // A driver whose hardware is gone must not hide the others.
        }
    }
    if (found.empty()) {
        throw std::runtime_error(
            "No OpenCL device was found. Install an OpenCL driver: pocl-opencl-icd runs on any CPU "
            "(sudo apt install pocl-opencl-icd); for a GPU, nvidia-opencl-icd, intel-opencl-icd, or for AMD "
            "ROCm, or a recent mesa-opencl-icd with RUSTICL_ENABLE=radeonsi in the environment.");
    }
    return found;
}

Device choose_device(const std::vector<Device>& devices, std::optional<int> number) {
    if (!number) {
        const auto rank = [](const Device& device) {
            return std::tuple(!device.is_too_old, device.is_gpu, !device.shares_host_memory,
                              device.has_double, device.compute_units);
        };
        return *std::max_element(devices.begin(), devices.end(),
                                 [&](const Device& a, const Device& b) { return rank(a) < rank(b); });
    }
    if (*number < 0 || *number >= std::ssize(devices)) {
        throw InputError(
            fmt::format("There is no device {}: the numbers go from 0 to {}. `spinodal devices` lists them.",
                        *number, devices.size() - 1));
    }
    return devices[*number];
}

std::string bytes_text(double bytes) {
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
    std::size_t unit = 0;
    for (bytes /= 1024; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1024;
    return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

}  // namespace spinodal

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

struct _cl_device_id;  // NOLINT(bugprone-reserved-identifier): OpenCL's own name.

namespace spinodal {

struct Device {
    _cl_device_id* id = nullptr;
    int number = 0;  ///< Counted over all platforms, as `--device` takes it.
    std::string name;
    std::string platform;
    bool is_gpu = false;
    bool has_double = false;
    bool shares_host_memory = false;
    std::uint64_t memory = 0;
    std::uint64_t largest_buffer = 0;
    std::uint64_t local_memory = 0;
    std::size_t largest_group = 0;
    unsigned compute_units = 0;
    std::size_t coalesced_bytes = 64;  ///< What VkFFT takes for the width of one access to memory.
    std::string driver = {};           ///< Every version that its compiled kernels depend on.
    bool is_too_old = false;           ///< It lacks OpenCL 1.2.
    unsigned compute_capability = 0;   ///< NVIDIA's major number; 0 where it is not told.

    bool is_nvidia() const { return platform == "NVIDIA CUDA"; }
    /// Those of kernels/core/tickets.cl, which came with compute capability 7.
    bool has_fences() const { return is_nvidia() && (compute_capability == 0 || compute_capability >= 7); }
};

/// Every device of every platform. Where there is none, throws an error that says what to install.
std::vector<Device> list_devices();

/// The device of that number; without one the best GPU, else a CPU.
Device choose_device(const std::vector<Device>& devices, std::optional<int> number = {});

/// "1.5 GiB".
std::string bytes_text(double bytes);

}  // namespace spinodal

#pragma once

#include "engine/device/compute/device.hpp"
#include "engine/device/compute/source.hpp"

namespace spinodal {

/// The FFT of kernels/device/fft/gpu/stockham.cl, on a length that is a product of 2, 3 and 5.
struct GroupFft {
    /// `radix` is the number of points to a work-item that is wanted. A length with other factors than 2 gets
    /// one near it.
    /// Numbers are split where that is asked for, or where the device's local memory calls for it.
    GroupFft(const Device& device, Precision precision, std::size_t length, std::size_t radix,
             std::size_t lines, bool split = false);

    std::size_t group_size() const { return length / values * lines; }
    std::size_t groups_for(std::size_t all_lines) const { return (all_lines + lines - 1) / lines; }
    std::size_t local_bytes() const;
    bool fits(const Device& device) const;

    /// What that file needs, for a table of twiddles that would go round once in that many entries.
    Generated macros(std::size_t twiddles) const;

    std::size_t length;
    std::size_t values = 0;  ///< Points to a work-item.
    std::vector<std::size_t> radices;
    std::size_t lines;  ///< To a work-group.
    std::size_t parts;  ///< In which a complex number crosses local memory.
    Precision precision;
    bool is_on_a_cpu;
};

}  // namespace spinodal

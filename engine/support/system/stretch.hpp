#pragma once

#include <cstddef>

namespace spinodal {

struct Stretch {
    std::size_t first = 0;
    std::size_t count = 0;

    /// One of so many parts of 0 … total − 1, which differ by at most one.
    /// kernels/device/fft/vkfft/messages.cl cuts them in the same way.
    static Stretch part(std::size_t total, std::size_t place, std::size_t parts) {
        return {total * place / parts, total * (place + 1) / parts - total * place / parts};
    }
    bool holds(std::size_t i) const { return i >= first && i < first + count; }
    Stretch times(std::size_t factor) const { return {first * factor, count * factor}; }
};

}  // namespace spinodal

#pragma once

#include <cstdint>

namespace spinodal {

/// The high word of the product, as OpenCL has it.
constexpr std::uint32_t mul_hi(std::uint32_t a, std::uint32_t b) {
    return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
}

#include "kernels/core/philox.cl"

}  // namespace spinodal

#pragma once

#include <cstddef>
#include <limits>

namespace spinodal {

enum class Precision { fp32, fp64 };

constexpr std::size_t real_bytes(Precision precision) {
    return precision == Precision::fp32 ? sizeof(float) : sizeof(double);
}

/// As fft.precision spells it.
constexpr const char* name_of(Precision precision) {
    return precision == Precision::fp32 ? "single" : "double";
}

/// The least positive number of full precision.
constexpr double smallest(Precision precision) {
    return precision == Precision::fp32 ? std::numeric_limits<float>::min()
                                        : std::numeric_limits<double>::min();
}

constexpr double epsilon(Precision precision) {
    return precision == Precision::fp32 ? std::numeric_limits<float>::epsilon()
                                        : std::numeric_limits<double>::epsilon();
}

}  // namespace spinodal

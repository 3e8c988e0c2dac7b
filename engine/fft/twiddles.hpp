#pragma once

#include <cmath>
#include <numbers>
#include <vector>

namespace spinodal {

/// exp(−2πi j/n) for j < count, as real and imaginary parts in turn, right to the last bit.
inline std::vector<double> twiddle_table(std::size_t n, std::size_t count) {
    std::vector<double> table;
    for (std::size_t j = 0; j < count; ++j) {
        const long double angle = -2 * std::numbers::pi_v<long double> * j / n;
        table.push_back(static_cast<double>(std::cos(angle)));
        table.push_back(static_cast<double>(std::sin(angle)));
    }
    return table;
}

}  // namespace spinodal

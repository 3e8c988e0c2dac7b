#pragma once

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "engine/model/scenario/grid.hpp"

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

/// For each axis of N points, its N twiddles and then the N shifts exp(−iπm/2N) of a cosine transform.
inline std::vector<double> axis_tables(const Grid& grid) {
    std::vector<double> tables;
    for (const std::size_t points : grid.size) {
        for (const std::size_t turn : {points, 4 * points})
            std::ranges::copy(twiddle_table(turn, points), std::back_inserter(tables));
    }
    return tables;
}

/// In complex numbers.
inline std::size_t axis_table_start(const Grid& grid, int axis) {
    return 2 * std::accumulate(grid.size.begin(), grid.size.begin() + axis, std::size_t{0});
}

}  // namespace spinodal

#pragma once

#include <span>
#include "engine/device/compute/buffer.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// A straight piece of a stroke: all within a radius of the line between two places takes a value.
struct Dab {
    using Place = std::array<double, 3>;  ///< In the coordinates of the scenario.

    Place from{};
    Place to{};
    double radius = 1;
    double value = 0;
    std::size_t field = 0;
    bool keeps_mean = false;  ///< The whole field shifts to make up for it.
};

/// Paints with an edge two points wide, round periodic axes but not through walls or outside a mask. Only the
/// rows that it touches leave the device. Returns how much the sum of the values has grown, with the weights
/// of the cells if there are any.
double apply_dab(const Dab& dab, const Grid& grid, Buffer& fields, std::span<const double> weights);

}  // namespace spinodal

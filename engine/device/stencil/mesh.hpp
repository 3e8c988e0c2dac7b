#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/device/compute/precision.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// Which cells a mask keeps, where its true edge runs, and what the maps hold.
struct Outline {
    /// Where a grid line leaves the domain: how far from the last point, over the spacing, and the cosine
    /// between the line and the edge's normal.
    struct Crossing {
        double reach = 0.5;
        double area = 1;
    };

    std::vector<bool> inside;  ///< Empty where there is no mask.
    /// From a cell towards a side, which is twice the axis, plus 1 for the upper one. Without it, the edge is
    /// the staircase.
    std::function<Crossing(std::size_t cell, int side)> crossing = {};
    std::vector<std::span<const double>> maps = {};
};

/// A mask as kernels/device/stencil/places.cl reads it, in words of four bytes.
///
/// It starts with a byte for each cell of the box. Bit 6 is set inside, and the bit of a side where the next
/// cell there is inside too, so that the face between them is open. With a true edge, a word for each side of
/// each cell follows: the reach in its low half and the area in its high one, both in units of 2⁻¹⁴. Last
/// come the maps, each with a real number for each cell.
std::vector<int> mesh_of(const Grid& grid, const Outline& outline, Precision precision);
/// The word at which the maps start.
std::size_t first_map_word(const Grid& grid, const Outline& outline);

/// The piece of each cell inside, counted from 0, and −1 outside. Two pieces are not connected.
std::vector<int> pieces_of(const Grid& grid, const std::vector<bool>& inside);

}  // namespace spinodal

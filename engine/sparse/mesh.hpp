#pragma once

#include <vector>

#include "engine/scenario/grid.hpp"

namespace spinodal {

/// The finite volumes of a domain of any shape. Its *points* are the cells inside, in the order of the grid,
/// and its *faces* lie between neighbouring points, so that nothing crosses its edge. Each face belongs to
/// the point below it.
struct Mesh {
    /// Some cell is inside.
    Mesh(const Grid& grid, const std::vector<bool>& inside);

    std::vector<int> point_of_cell;  ///< −1 outside.
    int points = 0;
    int faces = 0;
    /// The pattern of the sparse difference operators, in ELLPACK form. Its rows give each point's cell, its
    /// first face, and then for each axis its lower and its upper neighbour, or −1.
    std::vector<int> table;

    int pieces = 0;  ///< That are not connected to each other.
    std::vector<int> piece_of_point;
};

}  // namespace spinodal

#pragma once

#include <functional>
#include <vector>

#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// Which cells a mask keeps, and where its true edge runs.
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
};

/// The finite volumes of a domain of any shape. Its *points* are the cells inside, in the order of the grid,
/// and its *faces* lie between neighbouring points, so that nothing crosses its edge. Each face belongs to
/// the point below it.
struct Mesh {
    /// Some cell is inside.
    Mesh(const Grid& grid, const Outline& outline);

    std::vector<int> point_of_cell;  ///< −1 outside.
    int points = 0;
    int faces = 0;
    /// The pattern of the sparse difference operators, in ELLPACK form. Its rows give each point's cell, its
    /// first face, and then for each axis its lower and its upper neighbour. In place of a missing one stands
    /// the complement of its Crossing, with the reach in the low 15 bits and the area above, both in units of
    /// 2⁻¹⁴.
    std::vector<int> table;

    int pieces = 0;  ///< That are not connected to each other.
    std::vector<int> piece_of_point;
};

}  // namespace spinodal

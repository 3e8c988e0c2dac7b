#include "engine/device/sparse/mesh.hpp"

#include <algorithm>
#include <cmath>

#include "engine/device/sparse/pieces.hpp"

namespace spinodal {

namespace {

/// A reach near 0 would make the equations needlessly stiff.
int packed(Outline::Crossing crossing) {
    const auto bits = [](double share) { return static_cast<int>(std::lround(share * 0x1p14)); };
    return ~(bits(std::clamp(crossing.reach, 0x1p-8, 1.0)) | bits(crossing.area) << 15);
}

}  // namespace

Mesh::Mesh(const Grid& grid, const Outline& outline) {
    const std::vector<bool>& inside = outline.inside;
    point_of_cell.reserve(inside.size());
    for (const bool is_inside : inside) point_of_cell.push_back(is_inside ? points++ : -1);

    table.assign(static_cast<std::size_t>(2 + 2 * grid.axes) * points, -1);
    const auto entry = [&](std::size_t row, int point) -> int& { return table[row * points + point]; };
    Pieces<int> joined(points);
    for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
        const int point = point_of_cell[cell];
        if (point < 0) continue;
        entry(0, point) = static_cast<int>(cell);
        entry(1, point) = faces;
        for (int axis = 0; axis < grid.axes; ++axis) {
            const std::optional<std::size_t> beside = grid.neighbour(cell, axis);
            const int next = beside ? point_of_cell[*beside] : -1;
            if (next < 0) continue;
            entry(2 + 2 * axis, next) = point;
            entry(3 + 2 * axis, point) = next;
            joined.join(point, next);
            ++faces;
        }
    }
    for (int point = 0; point < points; ++point) {
        for (int side = 0; side < 2 * grid.axes; ++side) {
            if (entry(2 + side, point) < 0)
                entry(2 + side, point) =
                    packed(outline.crossing ? outline.crossing(entry(0, point), side) : Outline::Crossing());
        }
    }
    piece_of_point = std::move(joined).numbered(pieces);
}

}  // namespace spinodal

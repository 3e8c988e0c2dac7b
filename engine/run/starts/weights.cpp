#include "engine/run/starts/weights.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/support/system/parallel.hpp"

namespace spinodal {
namespace {

using Point = LevelSet::Point;

constexpr std::size_t cells_at_once = 1 << 14;

class CutCells {
public:
    CutCells(const Outline& outline, const Grid& grid, const LevelSet& edge)
        : inside_(outline.inside), grid_(grid), edge_(edge) {}

    /// Of the face above that cell along an axis. It is 0 where that is closed.
    double face_weight(std::size_t cell, int axis) const {
        if (!is_open(cell, axis)) return 0;
        double weight = 1;
        for (int side = 0; side < 2 * grid_.axes; ++side) {
            const std::optional<std::size_t> next =
                side / 2 == axis ? std::nullopt : grid_.beside(cell, side);
            if (next && !is_open(*next, axis))
                weight += stretch(edge_.moved(grid_.position(cell), axis, 0.5), side, 1.5, axis);
        }
        return std::max(weight, 0.25);
    }

    double cell_weight(std::size_t cell) const {
        double weight = 1;
        for (int side = 0; side < 2 * grid_.axes; ++side) {
            if (const auto next = grid_.beside(cell, side); next && !inside_[*next])
                weight += stretch(grid_.position(cell), side, 1, -1);
        }
        return std::max(weight, 0.5);
    }

private:
    bool is_open(std::size_t cell, int axis) const {
        const std::optional<std::size_t> next = grid_.neighbour(cell, axis);
        return inside_[cell] && next && inside_[*next];
    }

    /// What a cell or a face with that centre gains by reaching to the edge on that side, in cells. The axes
    /// share the edge by the squares of its normal. A face leaves out the axis that it lies `across`.
    double stretch(const Point& centre, int side, double most, int across) const {
        const double reach = edge_.distance_to_edge(centre, side, most).value_or(across < 0 ? 0.5 : most);
        if (reach == 0.5 || grid_.axes - (across < 0 ? 0 : 1) == 1) return reach - 0.5;
        Point normal = edge_.gradient(edge_.moved(centre, side / 2, side % 2 == 0 ? -reach : reach));
        if (across >= 0) normal.at(across) = 0;
        const double share = std::pow(normal.at(side / 2) / length_of(normal), 2);
        return std::isfinite(share) ? share * (reach - 0.5) : 0;
    }

    const Outline::Flags& inside_;
    const Grid& grid_;
    const LevelSet& edge_;
};

/// The mean of cos²(πd/2ε) over a face, where d is the distance to the surface, by Gauss's rule of four
/// points.
double band_on_face(const Grid& grid, const LevelSet& surface, const Point& centre, int axis,
                    double epsilon) {
    const Point slope = surface.gradient(centre);
    const double value = surface.at(centre);
    const auto rise = [&](int along) {
        return slope.at(along % 3) * grid.spacing(along % 3) / std::sqrt(12);
    };
    double sum = 0;
    for (const double first : {-rise(axis + 1), rise(axis + 1)}) {
        for (const double second : {-rise(axis + 2), rise(axis + 2)}) {
            const double share = (value + first + second) / length_of(slope) / epsilon;
            if (std::abs(share) < 1) sum += std::pow(std::cos(std::numbers::pi / 2 * share), 2) / 4;
        }
    }
    return sum;
}

/// Copies the weight of each upper face to the cell above it, as that of its lower face.
std::vector<Weights> with_lower_faces(const Grid& grid, const std::vector<Weights>& upper) {
    std::vector<Weights> whole = upper;
    in_parallel(grid.cells(), cells_at_once, [&](std::size_t cell, std::size_t end) {
        for (; cell < end; ++cell) {
            for (int side = 0; side < 2 * grid.axes; side += 2) {
                if (const auto below = grid.beside(cell, side))
                    whole[cell].set_face(grid.axes, side, upper[*below].face(grid.axes, side + 1));
            }
        }
    });
    return whole;
}

}  // namespace

void weigh_cut_cells(Outline& outline, const Grid& grid, const LevelSet& edge) {
    const CutCells cuts(outline, grid, edge);
    std::vector<Weights> upper(grid.cells());
    std::atomic<bool> is_cut = false;
    in_parallel(grid.cells(), cells_at_once, [&](std::size_t cell, std::size_t end) {
        for (; cell < end; ++cell) {
            if (!outline.inside[cell]) continue;
            Weights& own = upper[cell];
            own.set_cell(cuts.cell_weight(cell));
            bool is_whole = own.cell() == 1;
            for (int axis = 0; axis < grid.axes; ++axis) {
                own.set_face(grid.axes, 2 * axis + 1, cuts.face_weight(cell, axis));
                is_whole &= own.face(grid.axes, 2 * axis + 1) == 0 || own.face(grid.axes, 2 * axis + 1) == 1;
            }
            if (!is_whole && !is_cut) is_cut = true;
        }
    });
    if (is_cut) outline.weights = with_lower_faces(grid, upper);
}

void weigh_surface(Outline& outline, const Grid& grid, const LevelSet& surface) {
    const double spacing = std::max({grid.spacing(0), grid.spacing(1), grid.spacing(2)});
    const double epsilon = 1.5 * spacing;
    const double peak = Weights::largest_face(grid.axes);
    const auto is_allowed = [&](std::size_t cell) { return outline.inside.empty() || outline.inside[cell]; };
    std::vector<Weights> upper(grid.cells());
    in_parallel(grid.cells(), cells_at_once, [&](std::size_t cell, std::size_t end) {
        for (; cell < end; ++cell) {
            const Point centre = grid.position(cell);
            if (!is_allowed(cell) ||
                !(std::abs(surface.at(centre)) < 3 * spacing * length_of(surface.gradient(centre))))
                continue;
            for (int axis = 0; axis < 3; ++axis) {
                if (const auto next = grid.neighbour(cell, axis); next && is_allowed(*next))
                    upper[cell].set_face(
                        3, 2 * axis + 1,
                        peak * band_on_face(grid, surface, surface.moved(centre, axis, 0.5), axis, epsilon));
            }
        }
    });
    outline.weights = with_lower_faces(grid, upper);

    // With the mean of its faces as its weight, a cell is no stiffer than one of a plain grid.
    Outline::Flags band(grid.cells());
    in_parallel(grid.cells(), cells_at_once, [&](std::size_t cell, std::size_t end) {
        for (; cell < end; ++cell) {
            Weights& own = outline.weights[cell];
            if (own.bits == 0) continue;
            double sum = 0;
            int faces = 0;
            for (int side = 0; side < 6; ++side) {
                const auto next = grid.beside(cell, side);
                sum += own.face(3, side);
                faces += next && is_allowed(*next) ? 1 : 0;
            }
            own.set_cell(sum / faces);
            band[cell] = 1;
        }
    });
    outline.inside = std::move(band);
    outline.volume_scale = 1 / (epsilon * peak);
}

}  // namespace spinodal

#include "engine/run/starts/outline.hpp"

#include <cmath>

#include "engine/run/starts/initial.hpp"
#include "engine/run/starts/weights.hpp"

namespace spinodal {
namespace {

class EdgeFinder {
public:
    EdgeFinder(Outline::Flags inside, const EquationSystem& system)
        : inside_(std::move(inside)), grid_(system.graph.grid()), finds_area_(system.asks_for_area) {
        if (system.mask && system.is_of_place_alone(*system.mask))
            edge_.emplace(system.mask->formula, system);
        for (int square = 0; square <= 4 * radius * radius; ++square)
            gaussian_.push_back(std::exp(-square / 50.0));
    }

    Outline::Crossing operator()(std::size_t cell, int side) const {
        const int axis = side / 2;
        const int step = side % 2 == 0 ? -1 : 1;
        if (!grid_.beside(cell, side)) return {};
        Outline::Crossing found;
        LevelSet::Point normal{};
        if (const auto reach =
                edge_ ? edge_->distance_to_edge(grid_.position(cell), side, 1) : std::nullopt) {
            found.reach = *reach;
            normal = edge_->gradient(edge_->moved(grid_.position(cell), axis, step * *reach));
        }
        if (!std::isnormal(length_of(normal)) && finds_area_) normal = blurred_normal(cell, axis, step);
        if (length_of(normal) > 0) found.area = std::abs(normal.at(axis)) / length_of(normal);
        return found;
    }

private:
    static constexpr int radius = 7;

    /// The gradient of the cells under a Gaussian of two and a half cells, at the middle of that face.
    LevelSet::Point blurred_normal(std::size_t cell, int axis, int step) const {
        // Along each axis: the place of each near cell in the array, and its distance in half cells.
        std::array<std::vector<std::pair<std::size_t, int>>, 3> lines;
        for (std::size_t i = 0, stride = 1; i < 3; stride *= grid_.size.at(i++)) {
            const auto points = static_cast<long>(grid_.size.at(i));
            const int most = std::cmp_less(i, grid_.axes) ? radius : 0;
            for (int offset = -most; offset <= most; ++offset) {
                const long index = static_cast<long>(cell / stride) % points + offset;
                const long own =
                    grid_.wall.at(i) ? std::clamp(index, 0L, points - 1) : (index % points + points) % points;
                lines.at(i).emplace_back(own * stride, 2 * offset - (std::cmp_equal(i, axis) ? step : 0));
            }
        }
        LevelSet::Point sum{};
        for (const auto& [z, dz] : lines[2]) {
            for (const auto& [y, dy] : lines[1]) {
                for (const auto& [x, dx] : lines[0]) {
                    const int square = dx * dx + dy * dy + dz * dz;
                    if (square >= std::ssize(gaussian_) || !inside_[x + y + z]) continue;
                    sum = {sum[0] + dx * gaussian_[square], sum[1] + dy * gaussian_[square],
                           sum[2] + dz * gaussian_[square]};
                }
            }
        }
        return {sum[0] / grid_.spacing(0), sum[1] / grid_.spacing(1), sum[2] / grid_.spacing(2)};
    }

    Outline::Flags inside_;
    Grid grid_;
    bool finds_area_;
    std::optional<LevelSet> edge_;
    std::vector<double> gaussian_;  ///< By the square of the distance in half cells.
};

}  // namespace

bool needs_true_edge(const EquationSystem& system) {
    return system.asks_for_area || (system.asks_for_reach && system.mask);
}

Outline outline_of(const Scenario& scenario, const EquationSystem& system) {
    const Grid& grid = system.graph.grid();
    Outline outline{cells_in_mask(scenario, system)};
    outline.volume_scale = grid.radial_scale();
    outline.slot_count = system.graph.sparse.count;
    outline.tables = system.graph.looked_up;
    if (system.surface) {
        weigh_surface(outline, grid, LevelSet(system.surface->formula, system));
        if (std::ranges::count(outline.inside, 1) == 0)
            throw KeyError("grid.surface",
                           "is 0 nowhere in the box, or has no slope there. It must change its sign on "
                           "the surface, as \"20 - sqrt(x^2 + y^2 + z^2)\" does");
    } else if (system.graph.has_cut_cells) {
        weigh_cut_cells(outline, grid, LevelSet(system.mask.value().formula, system));
    }
    if (needs_true_edge(system) && !outline.inside.empty())
        outline.crossing = EdgeFinder(outline.inside, system);
    for (const auto& map : system.maps) outline.maps.emplace_back(map->cells);
    return outline;
}

}  // namespace spinodal

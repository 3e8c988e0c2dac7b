#include "engine/run/starts/brush.hpp"

#include <cmath>

namespace spinodal {
namespace {

/// The points along one axis that a dab may reach, each with its offset from the dab's start.
using Reach = std::vector<std::pair<std::size_t, double>>;

Reach reach_along(int axis, const Dab& dab, const Grid& grid, double distance) {
    if (axis >= grid.axes) return {{0, 0}};
    const double half = (dab.to.at(axis) - dab.from.at(axis)) / 2;
    Reach reach;
    for (std::size_t i = 0; i < grid.size.at(axis); ++i) {
        double from_middle = grid.coordinate(axis, i) - dab.from.at(axis) - half;
        if (!grid.wall.at(axis)) from_middle = std::remainder(from_middle, grid.length.at(axis));
        if (std::abs(from_middle) <= std::abs(half) + distance) reach.emplace_back(i, from_middle + half);
    }
    return reach;
}

double distance_to_line(const Dab::Place& offset, const Dab::Place& line) {
    const auto dot = [&](const Dab::Place& a) { return a[0] * line[0] + a[1] * line[1] + a[2] * line[2]; };
    const double along = dot(line) > 0 ? std::clamp(dot(offset) / dot(line), 0.0, 1.0) : 0;
    return std::hypot(offset[0] - along * line[0], offset[1] - along * line[1], offset[2] - along * line[2]);
}

}  // namespace

double apply_dab(const Dab& dab, const Grid& grid, Buffer& fields, std::span<const double> weights) {
    double edge = dab.radius / 2;
    Dab::Place line{};
    for (int axis = 0; axis < grid.axes; ++axis) {
        edge = std::min(edge, grid.spacing(axis));
        line.at(axis) = dab.to.at(axis) - dab.from.at(axis);
    }
    const Reach xs = reach_along(0, dab, grid, dab.radius + edge);
    const Reach ys = reach_along(1, dab, grid, dab.radius + edge);
    double added = 0;
    for (const auto& [z, dz] : reach_along(2, dab, grid, dab.radius + edge)) {
        for (std::size_t first = 0, end = 0; first < ys.size(); first = end) {
            while (++end < ys.size() && ys[end].first == ys[end - 1].first + 1) {
            }
            const std::size_t start =
                dab.field * grid.cells() + (z * grid.size[1] + ys[first].first) * grid.size[0];
            std::vector<double> rows = fields.read(start, (end - first) * grid.size[0]);
            for (std::size_t y = first; y < end; ++y) {
                for (const auto& [x, dx] : xs) {
                    double& u = rows[(y - first) * grid.size[0] + x];
                    if (std::isnan(u)) continue;
                    const double depth = std::clamp(
                        (dab.radius + edge - distance_to_line({dx, ys[y].second, dz}, line)) / (2 * edge),
                        0.0, 1.0);
                    const double before = u;
                    u = std::lerp(u, dab.value, depth * depth * (3 - 2 * depth));
                    added +=
                        (u - before) *
                        (weights.empty() ? 1 : weights[(z * grid.size[1] + ys[y].first) * grid.size[0] + x]);
                }
            }
            fields.write(rows, start);
        }
    }
    return added;
}

}  // namespace spinodal

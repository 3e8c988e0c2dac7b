#include "engine/analysis/morphology.hpp"

#include <cmath>

#include "engine/raster/filters.hpp"
#include "engine/sparse/pieces.hpp"

namespace spinodal {
namespace {

Range extremes_of(std::span<const double> values) {
    Range range{INFINITY, -INFINITY};
    for (const double value : values) range = {std::fmin(range.low, value), std::fmax(range.high, value)};
    return range.width() >= 0 ? range : Range{};
}

/// The number of points in each piece of the chosen ones.
std::vector<double> piece_sizes(const Grid& grid, const std::vector<bool>& chosen) {
    Pieces<std::uint32_t> pieces(grid.cells());
    for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
        for (int axis = 0; chosen[cell] && axis < grid.axes; ++axis) {
            if (const std::optional<std::size_t> next = grid.neighbour(cell, axis); next && chosen[*next])
                pieces.join(cell, *next);
        }
    }
    std::uint32_t count = 0;
    const std::vector<std::uint32_t> piece_of = std::move(pieces).numbered(count);
    std::vector<std::uint32_t> sizes(count);
    for (std::size_t cell = 0; cell < grid.cells(); ++cell) sizes[piece_of[cell]] += chosen[cell] ? 1 : 0;
    std::erase(sizes, 0);
    std::ranges::sort(sizes, std::greater());
    return {sizes.begin(), sizes.end()};
}

}  // namespace

double Snapshot::at(const std::array<double, 3>& place) const {
    double sum = 0;
    for (int corner = 0; corner < 1 << grid.axes; ++corner) {
        double weight = 1;
        std::size_t cell = 0;
        for (int axis = grid.axes - 1; axis >= 0; --axis) {
            const auto points = static_cast<double>(grid.size.at(axis));
            const double index = (place.at(axis) - grid.coordinate(axis, 0)) / grid.spacing(axis);
            const double point = std::floor(index) + (corner >> axis & 1);
            weight *= 1 - std::abs(index - point);
            cell = cell * grid.size.at(axis) +
                   static_cast<std::size_t>(grid.wall.at(axis) ? std::clamp(point, 0.0, points - 1)
                                                               : point - points * std::floor(point / points));
        }
        if (weight > 0) sum += weight * values[cell];
    }
    return sum;
}

Histogram histogram_of(std::span<const double> values, std::size_t bins, std::optional<Range> range) {
    Histogram histogram{range ? *range : extremes_of(values), std::vector<double>(bins)};
    if (histogram.range.width() == 0)
        histogram.range = {histogram.range.low - 0.5, histogram.range.low + 0.5};
    const auto count = static_cast<double>(bins);
    for (const double value : values) {
        const double place = (value - histogram.range.low) / histogram.range.width() * count;
        if (!std::isnan(place))
            ++histogram.counts[static_cast<std::size_t>(std::clamp(place, 0.0, count - 1))];
    }
    return histogram;
}

double Droplets::mean_radius() const {
    return std::accumulate(radii.begin(), radii.end(), 0.0) / static_cast<double>(radii.size());
}

Histogram Droplets::size_distribution() const {
    const auto bins = static_cast<std::size_t>(std::clamp(2 * std::sqrt(radii.size()), 8.0, 40.0));
    return histogram_of(radii, bins, Range{0, radii.empty() ? 1 : radii.front()});
}

Droplets find_droplets(const Snapshot& field, std::optional<double> threshold, const std::string& phase) {
    const std::vector<double>& values = field.values;
    const double level = threshold ? *threshold : two_phase_threshold(values);
    const auto high = static_cast<double>(std::ranges::count_if(values, [&](double u) { return u > level; }));
    const auto low = static_cast<double>(std::ranges::count_if(values, [&](double u) { return u <= level; }));
    const bool above = phase == "high" || (phase != "low" && high <= low);
    Droplets found{level, above, 0, {}, {}};
    if (!threshold && extremes_of(values).width() <= 1e-6 * std::abs(level)) return found;

    std::vector<bool> chosen;
    chosen.reserve(values.size());
    for (const double u : values) chosen.push_back(above ? u > level : u <= level);
    const Grid& grid = field.grid;
    const double unit_ball = std::array{2.0, std::numbers::pi, 4 * std::numbers::pi / 3}.at(grid.axes - 1);
    found.fraction = (above ? high : low) / (high + low);
    found.volumes = piece_sizes(grid, chosen);
    for (double& volume : found.volumes) {
        volume *= grid.volume() / static_cast<double>(grid.cells());
        found.radii.push_back(std::pow(volume / unit_ball, 1.0 / grid.axes));
    }
    return found;
}

}  // namespace spinodal

#include "engine/analysis/morphology.hpp"

#include <cmath>
#include <cstdint>
#include <map>
#include <utility>

#include "engine/device/sparse/pieces.hpp"
#include "engine/io/raster/threshold.hpp"

namespace spinodal {
namespace {

Range extremes_of(std::span<const double> values) {
    Range range{INFINITY, -INFINITY};
    for (const double value : values) range = {std::fmin(range.low, value), std::fmax(range.high, value)};
    return range.width() >= 0 ? range : Range{};
}

/// A step from one part to another across a periodic edge, which goes one box forwards or backwards.
struct Crossing {
    std::uint32_t to;
    int axis;
    int direction;
};

struct PieceSizes {
    std::vector<double> closed;  ///< The points in each piece that has an outline, largest first.
    std::size_t wrapping = 0;    ///< How many others there are.
};

/// First finds the parts that hang together within the box. A piece wraps round it where the crossings
/// between its parts lead back to one of them in another box.
PieceSizes piece_sizes(const Grid& grid, const std::vector<bool>& chosen) {
    Pieces<std::uint32_t> parts(grid.cells());
    std::vector<std::tuple<std::size_t, std::size_t, int>> at_edges;
    for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
        for (int axis = 0; chosen[cell] && axis < grid.axes; ++axis) {
            const std::optional<std::size_t> next = grid.neighbour(cell, axis);
            if (!next || !chosen[*next]) continue;
            if (*next > cell) parts.join(cell, *next);
            if (*next < cell) at_edges.emplace_back(cell, *next, axis);
        }
    }
    std::uint32_t count = 0;
    const std::vector<std::uint32_t> part_of = std::move(parts).numbered(count);
    std::vector<std::uint32_t> sizes(count);
    for (std::size_t cell = 0; cell < grid.cells(); ++cell) sizes[part_of[cell]] += chosen[cell] ? 1 : 0;
    std::map<std::uint32_t, std::vector<Crossing>> crossings;
    for (const auto& [from, to, axis] : at_edges) {
        crossings[part_of[from]].push_back({part_of[to], axis, 1});
        crossings[part_of[to]].push_back({part_of[from], axis, -1});
    }

    PieceSizes found;
    for (const auto& [first, unused] : crossings) {
        if (sizes[first] == 0) continue;
        std::map<std::uint32_t, std::array<int, 3>> box_of{{first, {}}};
        double points = 0;
        bool wraps = false;
        for (std::vector open{first}; !open.empty();) {
            const std::uint32_t part = open.back();
            open.pop_back();
            points += std::exchange(sizes[part], 0);
            for (const Crossing& crossing : crossings.at(part)) {
                std::array box = box_of.at(part);
                box.at(crossing.axis) += crossing.direction;
                const auto [known, is_new] = box_of.emplace(crossing.to, box);
                if (is_new) open.push_back(crossing.to);
                wraps |= known->second != box;
            }
        }
        found.wrapping += wraps ? 1 : 0;
        if (!wraps) found.closed.push_back(points);
    }
    std::erase(sizes, 0);
    found.closed.insert(found.closed.end(), sizes.begin(), sizes.end());
    std::ranges::sort(found.closed, std::greater());
    return found;
}

}  // namespace

double FieldValues::at(const std::array<double, 3>& place) const {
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
    if (const double only = histogram.range.low; histogram.range.width() == 0) {
        const double spare = only == 0 ? 0.5 : std::abs(only) / 2;
        histogram.range = {only - spare, only + spare};
    }
    const auto count = static_cast<double>(bins);
    for (const double value : values) {
        const double place = (value - histogram.range.low) / histogram.range.width() * count;
        if (!std::isnan(place))
            ++histogram.counts[static_cast<std::size_t>(std::clamp(place, 0.0, count - 1))];
    }
    return histogram;
}

double radius_of(double volume, int axes) {
    return std::pow(volume / std::array{2.0, std::numbers::pi, 4 * std::numbers::pi / 3}.at(axes - 1),
                    1.0 / axes);
}

double Droplets::mean_radius() const {
    return std::accumulate(radii.begin(), radii.end(), 0.0) / static_cast<double>(radii.size());
}

std::string Droplets::wrapping_note() const {
    if (wrapping == 0) return {};
    return wrapping == 1 ? "1 piece wraps round the box, so it has no radius and is no droplet."
                         : std::to_string(wrapping) +
                               " pieces wrap round the box, so they have no radius and are no droplets.";
}

Histogram Droplets::size_distribution() const {
    const auto bins = static_cast<std::size_t>(std::clamp(2 * std::sqrt(radii.size()), 8.0, 40.0));
    return histogram_of(radii, bins, Range{0, radii.empty() ? 1 : radii.front()});
}

Droplets find_droplets(const FieldValues& field, std::optional<double> threshold, const std::string& phase) {
    const std::vector<double>& values = field.values;
    const double level = threshold ? *threshold : two_phase_threshold(values);
    const auto high = static_cast<double>(std::ranges::count_if(values, [&](double u) { return u > level; }));
    const auto low = static_cast<double>(std::ranges::count_if(values, [&](double u) { return u <= level; }));
    const bool above = phase == "high" || (phase != "low" && high <= low);
    Droplets found{level, above, 0, {}, {}};
    found.is_uniform = !threshold && extremes_of(values).width() <= 1e-6 * std::abs(level);
    if (found.is_uniform) return found;

    std::vector<bool> chosen;
    chosen.reserve(values.size());
    for (const double u : values) chosen.push_back(above ? u > level : u <= level);
    const Grid& grid = field.grid;

    found.fraction = (above ? high : low) / (high + low);
    PieceSizes pieces = piece_sizes(grid, chosen);
    found.volumes = std::move(pieces.closed);
    found.wrapping = pieces.wrapping;
    for (double& volume : found.volumes) {
        volume *= grid.volume() / static_cast<double>(grid.cells());
        found.radii.push_back(radius_of(volume, grid.axes));
    }
    return found;
}

}  // namespace spinodal

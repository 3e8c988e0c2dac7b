#include "engine/analysis/morphology.hpp"

#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "engine/io/raster/threshold.hpp"

namespace spinodal {
namespace {

/// The parts that hang together within the box and meet others across its edges, by their roots. Each group
/// is one piece. It wraps round the box where its crossings lead back to one of its parts in another box.
struct Group {
    std::vector<std::uint32_t> parts;
    bool wraps = false;
};

std::vector<Group> groups_of(const std::vector<Labelling::Crossing>& crossings) {
    struct Link {
        std::uint32_t from;
        std::uint32_t to;
        std::uint32_t axis;
        int direction;
    };
    std::vector<Link> links;
    for (const auto& [from, to, axis] : crossings)
        links.insert(links.end(), {{from, to, axis, 1}, {to, from, axis, -1}});
    std::ranges::sort(links, {}, &Link::from);

    std::unordered_map<std::uint32_t, std::array<int, 3>> boxes;
    std::vector<Group> groups;
    for (const Link& first : links) {
        if (!boxes.try_emplace(first.from).second) continue;
        Group& group = groups.emplace_back(Group{{first.from}});
        for (std::size_t done = 0; done < group.parts.size(); ++done) {
            const std::uint32_t part = group.parts[done];
            for (auto link = std::ranges::lower_bound(links, part, {}, &Link::from);
                 link != links.end() && link->from == part; ++link) {
                std::array box = boxes.at(part);
                box.at(link->axis) += link->direction;
                const auto [known, is_new] = boxes.try_emplace(link->to, box);
                if (is_new) group.parts.push_back(link->to);
                group.wraps |= known->second != box;
            }
        }
    }
    return groups;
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

Histogram histogram_of(const Distribution& values, std::size_t bins, std::optional<Range> given) {
    const Distribution::Tally all = given ? Distribution::Tally() : values.tally({-INFINITY, INFINITY});
    Range range = given.value_or(all.least <= all.largest ? Range{all.least, all.largest} : Range{});
    if (const double only = range.low; range.width() == 0) {
        const double spare = only == 0 ? 0.5 : std::abs(only) / 2;
        range = {only - spare, only + spare};
    }
    return {range, values.counts(range, bins)};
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
    return histogram_of(HostValues(radii), bins, Range{0, radii.empty() ? 1 : radii.front()});
}

Droplets split_phases(const DeviceField& field, std::optional<double> threshold, const std::string& phase) {
    const double level = threshold ? *threshold : two_phase_threshold(field);
    const Distribution::Tally tally = field.tally({-INFINITY, level});
    const auto [all, high] = tally.counts;
    const bool above = phase == "high" || (phase != "low" && 2 * high <= all);
    Droplets found{level, above, 0, {}, {}};
    found.is_uniform = !threshold && tally.largest - tally.least <= 1e-6 * std::abs(level);
    if (!found.is_uniform) found.fraction = (above ? high : all - high) / all;
    return found;
}

std::size_t count_droplets(const DeviceField& field, const Droplets& phases) {
    if (phases.is_uniform) return 0;
    Labelling& pieces = field.marked({phases.threshold, phases.above});
    std::size_t count = pieces.find_pieces(false);
    for (const Group& group : groups_of(pieces.crossings()))
        count -= group.parts.size() - (group.wraps ? 0 : 1);
    return count;
}

Droplets find_droplets(const DeviceField& field, std::optional<double> threshold, const std::string& phase) {
    Droplets found = split_phases(field, threshold, phase);
    if (found.is_uniform) return found;
    Labelling& pieces = field.marked({found.threshold, found.above});
    pieces.find_pieces(false);
    std::vector<std::uint32_t> sizes = pieces.sizes();
    const std::vector<std::uint32_t>& roots = pieces.roots();
    for (const Group& group : groups_of(pieces.crossings())) {
        std::uint32_t points = 0;
        for (const std::uint32_t part : group.parts)
            points += std::exchange(sizes[std::ranges::lower_bound(roots, part) - roots.begin()], 0);
        found.wrapping += group.wraps ? 1 : 0;
        if (!group.wraps) sizes.push_back(points);
    }
    std::erase(sizes, 0);
    std::ranges::sort(sizes, std::greater());
    const Grid& grid = field.grid();
    for (const std::uint32_t points : sizes) {
        found.volumes.push_back(points * (grid.volume() / static_cast<double>(grid.cells())));
        found.radii.push_back(radius_of(found.volumes.back(), grid.axes));
    }
    return found;
}

}  // namespace spinodal

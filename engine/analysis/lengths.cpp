#include "engine/analysis/lengths.hpp"

#include <cmath>
#include <numeric>

namespace spinodal {
namespace {

int dimensions(const Grid& grid) {
    return static_cast<int>(std::ranges::count_if(grid.size, [](std::size_t points) { return points > 1; }));
}

/// From a table, since a live run of a large grid asks for a million a second.
double bessel(double phase) {
    constexpr double per_unit = 1024;
    static const std::vector<double> table = [] {
        std::vector<double> values(1 << 16);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = j0(static_cast<double>(i) / per_unit);
        return values;
    }();
    const double place = phase * per_unit;
    // Hankel's expansion is good to 1e-7 beyond the table.
    if (!(place + 1 < static_cast<double>(table.size())))
        return std::sqrt(2 / (std::numbers::pi * phase)) * (1 - 1 / (16 * phase * phase)) *
               std::cos(phase - std::numbers::pi / 4 - 1 / (8 * phase));
    const auto below = static_cast<std::size_t>(place);
    return table[below] + (place - static_cast<double>(below)) * (table[below + 1] - table[below]);
}

double correlation(const std::vector<Ring>& rings, int dimensions, double distance) {
    double sum = 0;
    for (const Ring& ring : rings) {
        const double phase = ring.k * distance;
        sum += ring.power * (dimensions == 1   ? std::cos(phase)
                             : dimensions == 2 ? bessel(phase)
                                               : std::sin(phase) / phase);
    }
    return sum;
}

}  // namespace

const std::array<LengthKind, 3> length_kinds{
    {{"length", "2π/⟨k⟩",
      [](const Sample& sample, std::size_t field) { return sample.fields[field].length; }},
     {"correlation_length", "first zero",
      [](const Sample& sample, std::size_t field) { return sample.fields[field].correlation_length; }},
     {"energy_length", "V/ΔF", [](const Sample& sample, std::size_t) { return sample.energy_length; },
      false}}};

std::optional<double> first_moment_length(const StructureFactor& structure) {
    const double total = std::accumulate(structure.s.begin(), structure.s.end(), 0.0);
    const double snapshot =
        std::inner_product(structure.s.begin(), structure.s.end(), structure.k.begin(), 0.0);
    const double length = 2 * std::numbers::pi * total / snapshot;
    return std::isfinite(length) ? std::optional(length) : std::nullopt;
}

std::optional<double> correlation_length(const std::vector<Ring>& rings, double scale, const Grid& grid) {
    const auto at = [&](double distance) { return correlation(rings, dimensions(grid), distance); };
    const double farthest = *std::max_element(grid.length.begin(), grid.length.begin() + grid.axes);

    Range place{scale * 1e-6, scale / 8};
    Range value{at(place.low), at(place.high)};
    while (value.high > 0) {
        place = {place.high, place.high + std::max(scale, place.high) / 8};
        if (place.low > farthest) return std::nullopt;
        value = {value.high, at(place.high)};
    }
    // False position, in its Illinois form.
    for (int i = 0; i < 20 && std::abs(place.width()) > 1e-7 * place.high && value.high != 0; ++i) {
        const double next = place.high - value.high * place.width() / value.width();
        const double there = at(next);
        const bool crossed = (there > 0) != (value.high > 0);
        place = {crossed ? place.high : place.low, next};
        value = {crossed ? value.high : value.low / 2, there};
    }
    return place.high;
}

std::optional<double> finite_size_time(const std::vector<Row>& rows, std::size_t field, const Grid& grid) {
    double side = INFINITY;
    for (int axis = 0; axis < grid.axes; ++axis) {
        if (grid.size.at(axis) > 1) side = std::min(side, grid.length.at(axis));
    }
    const auto small = std::find_if(rows.rbegin(), rows.rend(), [&](const Row& row) {
        return !(row.sample.fields[field].length > side / 4);
    });
    return small == rows.rbegin() ? std::nullopt : std::optional(small.base()->sample.time);
}

StructureFactor rescaled(StructureFactor structure, const Grid& grid) {
    const double length = first_moment_length(structure).value_or(NAN);
    double size = 1;  // Of the box, along the axes that count.
    for (int axis = 0; axis < grid.axes; ++axis) size *= grid.size.at(axis) > 1 ? grid.length.at(axis) : 1;
    const double variance =
        std::inner_product(structure.s.begin(), structure.s.end(), structure.modes.begin(), 0.0) / size;
    for (double& k : structure.k) k *= length;
    for (double& s : structure.s) s /= std::pow(length, dimensions(grid)) * variance;
    return structure;
}

StructureFactor shown_structure(const Scenario& scenario, const std::vector<StructureFactor>& structures) {
    StructureFactor sum = structures.at(scenario.shown_index());
    for (int member = 1; scenario.is_shown_family() && member < scenario.fields[0].stored(); ++member) {
        const StructureFactor& own = structures.at(member);
        std::ranges::transform(sum.s, own.s, sum.s.begin(), std::plus());
        sum.peak += own.peak;
    }
    return sum;
}

}  // namespace spinodal

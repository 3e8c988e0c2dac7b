#include "engine/runtime/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/scenario/writer.hpp"
#include "engine/solver/implicit_scheme.hpp"

namespace spinodal {
namespace {

/// In floating point, since a mistyped grid can overflow any integer.
double spectrum_bytes(const Grid& grid, Precision precision) {
    const std::size_t row = 2 * (grid.size[0] / 2 + 1) * real_bytes(precision);
    return static_cast<double>(row) * static_cast<double>(grid.size[1]) * static_cast<double>(grid.size[2]);
}

/// The state, its last good copy, the pipeline's work array and the field; for an implicit scheme also the
/// stage solver's seven arrays, three of history, and the state before.
int buffer_count(const Scenario& scenario) {
    return is_implicit(scenario) ? 15 : 4;
}

bool fits(const Device& device, const Grid& grid, const Scenario& scenario) {
    const Precision precision = precision_of(scenario);
    return buffer_count(scenario) * spectrum_bytes(grid, precision) <=
               0.9 * static_cast<double>(device.memory) &&
           spectrum_bytes(grid, precision) <= static_cast<double>(device.largest_buffer);
}

/// The largest grid of about the same proportions, in sizes that transform fast.
Grid largest_that_fits(const Device& device, Grid grid, const Scenario& scenario) {
    const Size3 asked = grid.size;
    for (int shrinks = 1; !fits(device, grid, scenario) && grid.size != Size3{1, 1, 1}; ++shrinks) {
        for (int axis = 0; axis < 3; ++axis) {
            grid.size.at(axis) =
                std::llround(std::ceil(static_cast<double>(asked.at(axis)) * std::pow(0.99, shrinks)));
        }
    }
    for (std::size_t& points : grid.size) {
        while (!transforms_fast(points)) --points;
    }
    return grid;
}

}  // namespace

Grid grid_of(const Scenario& scenario) {
    Grid grid;
    grid.axes = static_cast<int>(scenario.size.size());
    std::copy(scenario.size.begin(), scenario.size.end(), grid.size.begin());
    std::copy(scenario.length.begin(), scenario.length.end(), grid.length.begin());
    std::copy(scenario.origin.begin(), scenario.origin.end(), grid.origin.begin());
    return grid;
}

Precision precision_of(const Scenario& scenario) {
    return scenario.precision == "single" ? Precision::fp32 : Precision::fp64;
}

bool is_implicit(const Scenario& scenario) {
    return scheme_of(scenario).make != nullptr;
}

double memory_needed(const Scenario& scenario) {
    return buffer_count(scenario) * spectrum_bytes(grid_of(scenario), precision_of(scenario));
}

void require_capable(const Device& device, const Scenario& scenario) {
    const Grid grid = grid_of(scenario);
    const Precision precision = precision_of(scenario);
    if (precision == Precision::fp64 && !device.has_double) {
        throw KeyError("fft.precision",
                       device.name + " has no double precision. Choose \"single\", or another device");
    }
    if (fits(device, grid, scenario)) return;
    throw KeyError(
        "grid.size",
        fmt::format("{} in {} precision needs {} of memory, in {} buffers, but {} has {} and allows {} "
                    "per buffer. The largest grid that fits is about {}",
                    grid.size_text(), scenario.precision, bytes_text(memory_needed(scenario)),
                    buffer_count(scenario), device.name, bytes_text(static_cast<double>(device.memory)),
                    bytes_text(static_cast<double>(device.largest_buffer)),
                    largest_that_fits(device, grid, scenario).size_text()));
}

bool needs_rebuild(const Scenario& before, const Scenario& after) {
    const auto same_name = [](const auto& a, const auto& b) { return a.name == b.name; };
    const auto same_names = [&](const auto& a, const auto& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_name);
    };
    const std::vector<Difference> changes = differences(before, after);
    return is_implicit(before) != is_implicit(after) || !same_names(before.parameters, after.parameters) ||
           !same_names(before.fields, after.fields) ||
           std::any_of(changes.begin(), changes.end(),
                       [](const auto& change) { return change.effect == Effect::rebuild; });
}

}  // namespace spinodal

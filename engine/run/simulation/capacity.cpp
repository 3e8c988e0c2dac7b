#include "engine/run/simulation/capacity.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/device/fft/slab.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/run/simulation/footprint.hpp"
#include "engine/run/simulation/setup.hpp"

namespace spinodal {
namespace {

/// The largest grid of about the same proportions, in sizes that transform fast.
Grid largest_that_fits(Grid grid, const Footprint& footprint) {
    const Size3 asked = grid.size;
    for (int shrinks = 1; !footprint.fits(grid) && grid.size != Size3{1, 1, 1}; ++shrinks) {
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

/// Only VkFFT's back end is distributed.
Footprint slab_footprint(Scenario& scenario, Precision precision, const Device& device) {
    scenario.backend = "vkfft";
    return {scenario, precision, &device};
}

/// Why it cannot be distributed at all.
std::optional<KeyError> obstacle_to_slabs(const Scenario& scenario) {
    if (scenario.size.size() == 1) return KeyError("grid.size", "a grid of one axis cannot be distributed");
    if (const Field* sparse = scenario.sparse_family())
        return KeyError("fields." + sparse->name + ".count",
                        "a family of more than 128 members cannot be distributed");
    if (scenario.morphology.empty()) return std::nullopt;
    return KeyError(
        "output.morphology",
        "needs a whole field in one place, so it cannot be distributed. Store snapshots, and analyse those");
}

/// A sentence to append; empty where no number would do.
std::string devices_text(Scenario scenario, Precision precision, const Device& device) {
    if (obstacle_to_slabs(scenario)) return {};
    const Grid grid = grid_of(scenario);
    const Footprint footprint = slab_footprint(scenario, precision, device);
    for (std::size_t ranks = 2; ranks <= std::min<std::size_t>(Slab::most_ranks(grid), 1 << 14); ++ranks) {
        if (footprint.fits(grid, ranks))
            return fmt::format("With --distributed, {} such devices would hold it. ", ranks);
    }
    return {};
}

void require_double(const Device& device, const Scenario& scenario) {
    if (precision_of(scenario, device) == Precision::fp32 || device.has_double) return;
    throw KeyError(
        "fft.precision",
        device.name + " has no double precision. Choose \"single\" or \"auto\", or another device");
}

}  // namespace

double memory_needed(const Device& device, const Scenario& scenario) {
    return Footprint(scenario, precision_of(scenario, device), &device).bytes(grid_of(scenario));
}

void require_capable(const Device& device, const Scenario& scenario) {
    const Grid grid = grid_of(scenario);
    const Precision precision = precision_of(scenario, device);
    require_double(device, scenario);
    const Footprint footprint(scenario, precision, &device);
    if (footprint.fits(grid)) return;
    throw KeyError("grid.size",
                   fmt::format("{} in {} precision needs {} of memory, but {} has {} and allows {} "
                               "per buffer. {}The largest grid that fits is about {}",
                               grid.size_text(), name_of(precision), bytes_text(footprint.bytes(grid)),
                               device.name, bytes_text(static_cast<double>(device.memory)),
                               bytes_text(static_cast<double>(device.largest_buffer)),
                               devices_text(scenario, precision, device),
                               largest_that_fits(grid, footprint).size_text()));
}

void require_distributable(const Scenario& scenario, std::size_t ranks) {
    if (const std::optional<KeyError> obstacle = obstacle_to_slabs(scenario)) throw KeyError(*obstacle);
    const Grid grid = grid_of(scenario);
    if (ranks <= Slab::most_ranks(grid)) return;
    throw KeyError("grid.size", fmt::format("{} can be shared among at most {} ranks, not {}",
                                            grid.size_text(), Slab::most_ranks(grid), ranks));
}

void require_capable_of_slab(const Device& device, Scenario scenario, std::size_t ranks) {
    require_double(device, scenario);
    require_distributable(scenario, ranks);
    const Grid grid = grid_of(scenario);
    const Precision precision = precision_of(scenario, device);
    const Footprint footprint = slab_footprint(scenario, precision, device);
    if (footprint.fits(grid, ranks)) return;
    throw KeyError("grid.size",
                   fmt::format("{} in {} precision needs {} on each of {} ranks, but {} has {}. {}Otherwise "
                               "choose a smaller grid",
                               grid.size_text(), name_of(precision), bytes_text(footprint.bytes(grid, ranks)),
                               ranks, device.name, bytes_text(static_cast<double>(device.memory)),
                               devices_text(scenario, precision, device)));
}

}  // namespace spinodal

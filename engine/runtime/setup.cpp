#include "engine/runtime/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/fft/backends.hpp"
#include "engine/fft/tuning.hpp"
#include "engine/runtime/footprint.hpp"
#include "engine/scenario/writer.hpp"
#include "engine/solver/implicit_scheme.hpp"

namespace spinodal {
namespace {

Workload workload_of(const Grid& grid, const Scenario& scenario, const Device& device) {
    return {grid, precision_of(scenario, device), scenario.field_count()};
}

bool mask_differs(const Scenario& before, const Scenario& after, const EquationSystem& earlier,
                  const EquationSystem& later) {
    if (before.mask != after.mask) return true;
    if (!later.mask) return false;
    const int count = static_cast<int>(later.parameters.size());
    for (int i = 0; i < count; ++i) {
        if (later.mask->uses(EquationSystem::coordinates + i) && earlier.parameters[i] != later.parameters[i])
            return true;
    }
    return before.seed != after.seed && later.mask->symbol_count() > EquationSystem::coordinates + count;
}

/// A guess, since automatic steps are not known beforehand.
double likely_trips(const Scenario& scenario) {
    return scenario.has_fixed_step() ? scenario.end.value_or(0) / *scenario.step : 1e4;
}

/// From the traffic of a trip, and a modest memory.
double likely_seconds(const Scenario& scenario, const Workload& workload, const Device& device) {
    const auto bytes =
        static_cast<double>(6 * workload.grid.cells() * workload.fields * real_bytes(workload.precision));
    return likely_trips(scenario) * (5e-6 + bytes / (device.is_gpu ? 1e12 : 2e10));
}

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
    if (scenario.mask.is_set())
        return KeyError("grid.mask", "a mask cannot be distributed. Run without --distributed");
    if (scenario.size.size() == 1) return KeyError("grid.size", "a grid of one axis cannot be distributed");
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

}  // namespace

Precision precision_of(const Scenario& scenario, const Device& device) {
    return scenario.precision == "double" || (scenario.precision == "auto" && device.has_double)
               ? Precision::fp64
               : Precision::fp32;
}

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

bool is_other_run(const Scenario& before, const Scenario& after) {
    const auto same_name = [](const auto& a, const auto& b) { return a.name == b.name; };
    const auto same_names = [&](const auto& a, const auto& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_name);
    };
    const auto rebuilds = [](const Difference& change) { return change.effect == Effect::rebuild; };
    if (is_implicit(before) != is_implicit(after) || !same_names(before.parameters, after.parameters) ||
        before.field_names() != after.field_names() ||
        std::ranges::any_of(differences(before, after), rebuilds)) {
        return true;
    }
    return before.mask.is_set() && mask_differs(before, after, EquationSystem(before), EquationSystem(after));
}

bool needs_rebuild(const Scenario& before, const Scenario& after) {
    return before != after &&
           (is_other_run(before, after) || !EquationSystem(before).has_same_form(EquationSystem(after)));
}

Recipe chosen_recipe(const std::shared_ptr<Context>& context, const Scenario& scenario, Tuning tuning) {
    const Workload workload = workload_of(grid_of(scenario), scenario, context->device());
    Recipe recipe = plain_recipes(context->device(), workload, scenario.backend).front();
    try {
        Recipe asked = recipe.with(scenario.tuning);
        if (scenario.backend != "auto") return asked;
    } catch (const InputError& error) {
        throw KeyError("fft.tuning", error.what());
    }
    if (tuning == Tuning::always ||
        (tuning == Tuning::if_repaid && tuning_budget() > 0 &&
         likely_seconds(scenario, workload, context->device()) >= seconds_that_repay_tuning()))
        return tuned_recipe(context, workload, tuning_budget());
    if (tuning != Tuning::if_repaid && tuning_budget() > 0)
        recipe = known_winner(*context, workload).value_or(recipe);
    // A chain saves some 10 µs a trip, and takes a second longer to compile.
    const bool is_short =
        tuning == Tuning::soonest || (tuning == Tuning::if_repaid && likely_trips(scenario) < 5e4);
    if (is_short && recipe.is_fused())
        recipe.shape = quick_to_compile(recipe.shape, context->device(), workload);
    return recipe;
}

void with_pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario, Tuning tuning,
                       const Recipe* earlier, const std::function<void(std::unique_ptr<Pipeline>)>& use) {
    const Team& team = context->team();
    team.is_distributed() ? require_capable_of_slab(context->device(), scenario, team.size())
                          : require_capable(context->device(), scenario);
    const Workload workload = workload_of(grid_of(scenario), scenario, context->device());
    if (scenario.precision == "auto" && workload.precision == Precision::fp32)
        context->notify(context->device().name + " has no double precision, so Spinodal uses single.");
    // One rank could not fall back on another recipe by itself.
    if (team.is_distributed()) return use(make_raw_pipeline(context, workload, {"vkfft"}));
    const bool keeps =
        earlier != nullptr && (scenario.backend == "auto" || earlier->backend == scenario.backend);
    with_pipeline(context, workload, scenario.backend,
                  keeps ? *earlier : chosen_recipe(context, scenario, tuning), use);
}

std::unique_ptr<Pipeline> pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario) {
    require_capable(context->device(), scenario);
    return make_pipeline(context, workload_of(grid_of(scenario), scenario, context->device()),
                         scenario.backend, chosen_recipe(context, scenario, Tuning::if_repaid));
}

}  // namespace spinodal

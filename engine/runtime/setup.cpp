#include "engine/runtime/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/fft/backends.hpp"
#include "engine/fft/tuning.hpp"
#include "engine/fft/vkfft_pipeline.hpp"
#include "engine/scenario/writer.hpp"
#include "engine/solver/implicit_scheme.hpp"

namespace spinodal {
namespace {

/// The spectra of all fields. In floating point, since a mistyped grid can overflow any integer.
double state_bytes(const Workload& workload) {
    const Grid& grid = workload.grid;
    const std::size_t modes_x = grid.wall[0] ? grid.size[0] : grid.size[0] / 2 + 1;
    const std::size_t row = 2 * modes_x * real_bytes(workload.precision) * workload.fields;
    return static_cast<double>(row) * static_cast<double>(grid.size[1]) * static_cast<double>(grid.size[2]);
}

Workload workload_of(const Grid& grid, const Scenario& scenario, const Device& device) {
    return {grid, precision_of(scenario, device), scenario.fields.size()};
}

/// Counts the buffers of a scenario: those of the size of its spectra, and those of the size of its fields.
class Footprint {
public:
    Footprint(const Device& device, const Scenario& scenario) : device_(device), scenario_(scenario) {
        const bool implicit = is_implicit(scenario);
        const bool masked = scenario.mask.is_set();
        const bool varies = Model(scenario).has_varying_mobility();
        const double axes = static_cast<double>(scenario.size.size());
        double& states = masked ? fields_ : spectra_;
        // The state and its last good copy; the fields; and the pipeline's array of the size of the spectra.
        states += 2;
        fields_ += 1;
        spectra_ += 1;
        // A stage's guess, lag and correction, three of history, and the state before; then the iteration's
        // own.
        if (implicit) {
            states += 7 + (masked || varies ? 5 : 3);
            fields_ += masked || varies ? 2 : 1;
        } else if (masked || varies) {
            states += masked ? 6 : 1;
        }
        if (masked || varies) states += 1;
        if (varies) fields_ += implicit ? 2 + axes + (masked ? 1 : 0) : 1;
        if (!masked) return;
        // The right-hand side and the meter each have faces, a box and its spectra. The matrices have 2 + 4 ×
        // axes entries to a cell.
        fields_ += 2 * axes + 2;
        spectra_ += 2;
        const auto width = static_cast<double>(real_bytes(precision_of(scenario, device)));
        bytes_per_cell_ = (2 + 4 * axes) * (width + sizeof(int)) + (3 + axes) * sizeof(int);
    }

    double bytes(const Grid& grid) const {
        const auto cell_bytes =
            static_cast<double>(real_bytes(precision_of(scenario_, device_)) * scenario_.fields.size());
        return spectra_ * state_bytes(workload_of(grid, scenario_, device_)) +
               (fields_ * cell_bytes + bytes_per_cell_) * cells(grid) + vkfft_bytes(grid);
    }

    bool fits(const Grid& grid) const {
        const bool numbered = !scenario_.mask.is_set() || 6 * cells(grid) < std::numeric_limits<int>::max();
        return numbered && bytes(grid) <= 0.9 * static_cast<double>(device_.memory) &&
               state_bytes(workload_of(grid, scenario_, device_)) <=
                   static_cast<double>(device_.largest_buffer);
    }

private:
    static double cells(const Grid& grid) {
        return std::accumulate(grid.size.begin(), grid.size.end(), 1.0, std::multiplies<double>());
    }

    /// What VkFFT needs beyond the fused kernels: its work area, and between walls a second array.
    double vkfft_bytes(Grid grid) const {
        if (cells(grid) > 1e14) return 0;  // Too many to plan, or to matter.
        const Workload workload = workload_of(grid, scenario_, device_);
        if (scenario_.backend != "vkfft" && plain_recipes(device_, workload).front().is_fused()) return 0;
        grid.wall = {};
        return static_cast<double>(VkfftPipeline::estimate_work_bytes(device_, workload, {})) +
               (workload.grid.has_walls() ? state_bytes(workload_of(grid, scenario_, device_)) : 0);
    }

    const Device& device_;
    const Scenario& scenario_;
    double spectra_ = 0;
    double fields_ = 0;
    double bytes_per_cell_ = 0;
};

bool mask_differs(const Scenario& before, const Scenario& after, const Model& earlier, const Model& later) {
    if (before.mask != after.mask) return true;
    if (!later.mask) return false;
    const int count = static_cast<int>(later.parameters.size());
    for (int i = 0; i < count; ++i) {
        if (later.mask->uses(Model::coordinates + i) && earlier.parameters[i] != later.parameters[i])
            return true;
    }
    return before.seed != after.seed && later.mask->symbol_count() > Model::coordinates + count;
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

}  // namespace

Grid grid_of(const Scenario& scenario) {
    Grid grid;
    grid.axes = static_cast<int>(scenario.size.size());
    std::copy(scenario.size.begin(), scenario.size.end(), grid.size.begin());
    std::copy(scenario.length.begin(), scenario.length.end(), grid.length.begin());
    std::copy(scenario.origin.begin(), scenario.origin.end(), grid.origin.begin());
    for (int axis = 0; axis < grid.axes; ++axis) grid.wall.at(axis) = scenario.has_wall(axis);
    return grid;
}

Precision precision_of(const Scenario& scenario, const Device& device) {
    return scenario.precision == "double" || (scenario.precision == "auto" && device.has_double)
               ? Precision::fp64
               : Precision::fp32;
}

bool is_implicit(const Scenario& scenario) {
    return scheme_of(scenario).make != nullptr;
}

double memory_needed(const Device& device, const Scenario& scenario) {
    return Footprint(device, scenario).bytes(grid_of(scenario));
}

void require_capable(const Device& device, const Scenario& scenario) {
    const Grid grid = grid_of(scenario);
    const Precision precision = precision_of(scenario, device);
    if (precision == Precision::fp64 && !device.has_double) {
        throw KeyError(
            "fft.precision",
            device.name + " has no double precision. Choose \"single\" or \"auto\", or another device");
    }
    const Footprint footprint(device, scenario);
    if (footprint.fits(grid)) return;
    throw KeyError("grid.size",
                   fmt::format("{} in {} precision needs {} of memory, but {} has {} and allows {} "
                               "per buffer. The largest grid that fits is about {}",
                               grid.size_text(), name_of(precision), bytes_text(footprint.bytes(grid)),
                               device.name, bytes_text(static_cast<double>(device.memory)),
                               bytes_text(static_cast<double>(device.largest_buffer)),
                               largest_that_fits(grid, footprint).size_text()));
}

bool needs_rebuild(const Scenario& before, const Scenario& after) {
    const auto same_name = [](const auto& a, const auto& b) { return a.name == b.name; };
    const auto same_names = [&](const auto& a, const auto& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_name);
    };
    const auto rebuilds = [](const Difference& change) { return change.effect == Effect::rebuild; };
    if (is_implicit(before) != is_implicit(after) || !same_names(before.parameters, after.parameters) ||
        !same_names(before.fields, after.fields) ||
        std::ranges::any_of(differences(before, after), rebuilds)) {
        return true;
    }
    const Model earlier(before);
    const Model later(after);
    return model_source(earlier) != model_source(later) || mask_differs(before, after, earlier, later);
}

void with_pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario,
                       const Recipe* earlier, const std::function<void(std::unique_ptr<Pipeline>)>& use) {
    require_capable(context->device(), scenario);
    const Workload workload = workload_of(grid_of(scenario), scenario, context->device());
    if (scenario.precision == "auto" && workload.precision == Precision::fp32)
        context->notify(context->device().name + " has no double precision, so Spinodal uses single.");
    const bool automatic = scenario.backend == "auto";
    Recipe favourite = plain_recipes(context->device(), workload, scenario.backend).front();
    try {
        const Recipe asked = favourite.with(scenario.tuning);
        if (!automatic) favourite = asked;
    } catch (const InputError& error) {
        throw KeyError("fft.tuning", error.what());
    }
    if (earlier != nullptr && (automatic || earlier->backend == scenario.backend)) {
        favourite = *earlier;
    } else if (automatic) {
        favourite = tuned_recipe(context, workload, tuning_budget());
    }
    with_pipeline(context, workload, scenario.backend, favourite, use);
}

std::unique_ptr<Pipeline> pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario) {
    std::unique_ptr<Pipeline> made;
    with_pipeline_for(context, scenario, nullptr,
                      [&](std::unique_ptr<Pipeline> pipeline) { made = std::move(pipeline); });
    return made;
}

}  // namespace spinodal

#include "engine/run/simulation/setup.hpp"

#include <algorithm>
#include <cmath>

#include "engine/device/fft/backends.hpp"
#include "engine/device/fft/tuning.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/capacity.hpp"
#include "engine/solver/stepping/schemes.hpp"
#include "engine/support/system/environment.hpp"

namespace spinodal {
namespace {

bool shape_differs(const Scenario& before, const Scenario& after) {
    if (before.mask != after.mask) return true;
    const EquationSystem earlier = equations_of(before);
    const EquationSystem later = equations_of(after);
    for (const std::optional<PlaceFormula>& shape : {later.mask, later.surface}) {
        if (!shape) continue;
        for (int i = 0; i < std::ssize(later.parameters); ++i) {
            if (shape->formula.uses(EquationSystem::coordinates + i) &&
                earlier.parameters[i] != later.parameters[i])
                return true;
        }
        if (before.seed != after.seed && !later.is_of_place_alone(*shape)) return true;
    }
    return false;
}

/// A guess, since automatic steps are not known beforehand. Explicit steps on stencils only transform for
/// their rows.
double likely_cycles(const Scenario& scenario) {
    if (scheme_of(scenario).kind == Scheme::Kind::stabilised_explicit &&
        !equations_of(scenario).graph.is_spectral())
        return 500;
    return scenario.has_fixed_step() ? scenario.end.value_or(0) / *scenario.step : 1e4;
}

/// From the traffic of a cycle, and a modest memory.
double likely_seconds(const Scenario& scenario, const Workload& workload, const Device& device) {
    const auto bytes =
        static_cast<double>(6 * workload.grid.cells() * workload.fields * real_bytes(workload.precision));
    return likely_cycles(scenario) * (5e-6 + bytes / (device.is_gpu ? 1e12 : 2e10));
}

}  // namespace

Precision precision_of(const Scenario& scenario, const Device& device) {
    return scenario.precision == "double" || (scenario.precision == "auto" && device.has_double)
               ? Precision::fp64
               : Precision::fp32;
}

Workload workload_of(const Scenario& scenario, const Device& device) {
    return {grid_of(scenario), precision_of(scenario, device), scenario.field_count()};
}

bool is_other_run(const Scenario& before, const Scenario& after) {
    const auto same_name = [](const auto& a, const auto& b) { return a.name == b.name; };
    const auto same_names = [&](const auto& a, const auto& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_name);
    };
    const auto rebuilds = [](const Difference& change) { return change.effect == Effect::rebuild; };
    if (is_semi_implicit(before) != is_semi_implicit(after) ||
        !same_names(before.parameters, after.parameters) || before.field_names() != after.field_names() ||
        before.maps != after.maps || std::ranges::any_of(differences(before, after), rebuilds)) {
        return true;
    }
    return before.has_outside() && shape_differs(before, after);
}

bool needs_rebuild(const Scenario& before, const Scenario& after) {
    return before != after &&
           (is_other_run(before, after) || scheme_of(before).kind != scheme_of(after).kind ||
            !equations_of(before).has_same_form(equations_of(after)));
}

Recipe chosen_recipe(const std::shared_ptr<Context>& context, const Scenario& scenario, Tuning tuning) {
    const Workload workload = workload_of(scenario, context->device());
    Recipe recipe = plain_recipes(context->device(), workload, scenario.backend).front();
    try {
        Recipe asked = recipe.with(scenario.tuning);
        if (scenario.backend != "auto") return asked;
    } catch (const InputError& error) {
        throw KeyError("fft.tuning", error.what());
    }
    // Many runs repay a chain, and larger work-groups fill the device better.
    if (context->shared_launches() != nullptr) {
        const Recipe wide = recipe.with("rows=8 columns=8");
        const bool is_narrow =
            recipe.shape.chained && std::ranges::max(workload.grid.size) <= 256 && workload.grid.axes == 2;
        return is_narrow && wide.suits(context->device(), workload) ? wide : recipe;
    }
    if (tuning == Tuning::always ||
        (tuning == Tuning::if_repaid && tuning_budget() > 0 &&
         likely_seconds(scenario, workload, context->device()) >= seconds_that_repay_tuning()))
        return tuned_recipe(context, workload, tuning_budget());
    if (tuning != Tuning::if_repaid && tuning_budget() > 0)
        recipe = known_winner(*context, workload).value_or(recipe);
    // A chain saves some 10 µs a cycle, and takes a second or more longer to compile.
    const bool is_short =
        tuning == Tuning::soonest || (tuning == Tuning::if_repaid && likely_cycles(scenario) < 5e4);
    if (is_short && recipe.is_fused())
        recipe.shape = quick_to_compile(recipe.shape, context->device(), workload);
    return recipe;
}

void with_pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario,
                       const Building& building, const std::function<void(std::unique_ptr<Pipeline>)>& use) {
    const Communicator& communicator = context->communicator();
    communicator.is_distributed() ? require_capable_of_slab(context->device(), scenario, communicator.size())
                                  : require_capable(context->device(), scenario);
    const Workload workload = workload_of(scenario, context->device());
    if (scenario.precision == "auto" && workload.precision == Precision::fp32)
        context->notify(context->device().name + " has no double precision, so Spinodal uses single.");
    // One rank could not fall back on another recipe by itself.
    if (communicator.is_distributed()) return use(make_raw_pipeline(context, workload, {"vkfft"}));
    const std::optional<Recipe>& earlier = building.recipe;
    const bool keeps = earlier && (scenario.backend == "auto" || earlier->backend == scenario.backend);
    with_pipeline(context, workload, scenario.backend,
                  keeps ? *earlier : chosen_recipe(context, scenario, building.tuning), use);
}

std::unique_ptr<Pipeline> pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario) {
    require_capable(context->device(), scenario);
    return make_pipeline(context, workload_of(scenario, context->device()), scenario.backend,
                         chosen_recipe(context, scenario, Tuning::if_repaid));
}

double timeline_mebibytes(const Scenario& scenario) {
    constexpr double arrays_in_a_state = 4;
    const double state =
        arrays_in_a_state *
        static_cast<double>(grid_of(scenario).cells() * scenario.field_count() *
                            (scenario.precision == "single" ? sizeof(float) : sizeof(double)));
    const double wanted = std::min(8 * state, static_cast<double>(spare_memory()) / 2);
    return scenario.timeline_memory.value_or(std::max(512.0, std::round(wanted / (1 << 20))));
}

}  // namespace spinodal

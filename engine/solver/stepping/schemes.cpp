#include "engine/solver/stepping/schemes.hpp"

#include <algorithm>

#include "engine/compiler/schedule/spectrum_traits.hpp"

namespace spinodal {
namespace {

const std::vector<Scheme>& all_schemes() {
    static const std::vector<Scheme> schemes{
        {.name = "semi-implicit", .order = 1},
        // With the step control of Christlieb, Jones, Promislow, Wetton and Willoughby, J. Comput. Phys.
        // (2014).
        {.name = "backward-euler",
         .order = 1,
         .make = make_backward_euler,
         .states = 1,
         .history = 1,
         .tolerance = 1e-4,
         .cg_tolerance = 1e-3,
         .has_maximum_norm = true},
        {.name = "midpoint", .order = 2, .make = make_midpoint, .starts_short = true},
        {.name = "dirk2",
         .order = 2,
         .make = make_dirk2,
         .states = 2,
         .history = 1,
         .tolerance = 3e-5,
         .cg_tolerance = 1e-2,
         .has_maximum_norm = true},
        // Steps that keep growing by more than 1.5 would make it unstable.
        {.name = "bdf3",
         .order = 3,
         .make = make_bdf3,
         .states = 3,
         .history = 3,
         .needs_rate = true,
         .starts_short = true,
         .tolerance = 2e-5,
         .cg_tolerance = 1e-2,
         .rule = {.safety = 0.93,
                  .integral = 0.7,
                  .proportional = 0.4,
                  .most_growth = 1.5,
                  .most_strictness = 10}},
        {.name = "dirk4",
         .order = 4,
         .make = make_dirk4,
         .states = 5,
         .history = 1,
         .needs_rate = true,
         .tolerance = 5e-6,
         .cg_tolerance = 1e-2,
         .rule = {.safety = 0.9, .most_growth = 4}}};
    return schemes;
}

std::string_view chosen_name(const Scenario& scenario) {
    const EquationSystem system(scenario);
    if (scenario.has_fixed_step() && suits_semi_implicit_steps(system)) return "semi-implicit";
    if (system.is_noisy()) return "midpoint";
    if (scenario.has_fixed_step()) return "dirk2";
    // BDF3 grows waves that little damps, and its predictor runs on past a kink.
    return has_real_spectrum(system) && !has_kinks(system) ? "bdf3" : "dirk4";
}

}  // namespace

const Scheme& scheme_of(const Scenario& scenario) {
    return *std::ranges::find(
        all_schemes(), scenario.scheme == "auto" ? chosen_name(scenario) : scenario.scheme, &Scheme::name);
}

bool is_implicit(const Scenario& scenario) {
    return (scenario.scheme == "auto" && !scenario.has_fixed_step()) || scheme_of(scenario).is_implicit();
}

}  // namespace spinodal

#include "engine/solver/stepping/schemes.hpp"

#include <algorithm>

#include "engine/compiler/schedule/spectrum_traits.hpp"
#include "engine/model/reading/compilation.hpp"

namespace spinodal {
namespace {

const std::vector<Scheme>& all_schemes() {
    static const std::vector<Scheme> schemes{
        {.name = "semi-implicit", .kind = Scheme::Kind::semi_implicit, .order = 1},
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
         .rule = {.safety = 0.9, .most_growth = 4}},
        {.name = "chebyshev",
         .kind = Scheme::Kind::stabilised_explicit,
         .order = 2,
         .tolerance = 2e-4,
         .rule = {.safety = 0.75, .most_growth = 3, .foresees = true}}};
    return schemes;
}

/// BDF3 grows waves that little damps, and its predictor runs on past a kink. Bounds and updates leave no
/// higher order than the second.
const Scheme& adaptive_implicit_scheme(const EquationSystem& system) {
    if (system.has_bounds() || system.has(&FieldEquation::updated)) return scheme_named("dirk2");
    return scheme_named(has_real_spectrum(system) && !has_kinks(system) ? "bdf3" : "dirk4");
}

const Scheme& chosen_scheme(const Scenario& scenario) {
    // Below this, the second order needs too many steps.
    constexpr double least_explicit_tolerance = 1e-7;
    const EquationSystem system = equations_of(scenario);
    if (system.graph.sparse.count > 0) return scheme_named("chebyshev");
    if (scenario.has_fixed_step() && !system.has_bounds() && suits_semi_implicit_steps(system))
        return scheme_named("semi-implicit");
    if (system.is_noisy()) return scheme_named("midpoint");
    if (scenario.has_fixed_step()) return scheme_named("dirk2");
    if (system.needs_explicit_steps ||
        (system.suits_explicit_steps && scenario.tolerance.value_or(1) >= least_explicit_tolerance))
        return scheme_named("chebyshev");
    return adaptive_implicit_scheme(system);
}

}  // namespace

const Scheme& scheme_named(std::string_view name) {
    return *std::ranges::find(all_schemes(), name, &Scheme::name);
}

const Scheme& scheme_of(const Scenario& scenario) {
    return scenario.scheme == "auto" ? chosen_scheme(scenario) : scheme_named(scenario.scheme);
}

const Scheme* later_scheme_of(const Scenario& scenario) {
    if (scenario.scheme != "auto" || scheme_of(scenario).kind != Scheme::Kind::stabilised_explicit)
        return nullptr;
    const EquationSystem system = equations_of(scenario);
    return system.needs_explicit_steps ? nullptr : &adaptive_implicit_scheme(system);
}

double default_tolerance(const Scheme& scheme, const EquationSystem& system) {
    // Fields that chase each other may oscillate. At the second order, ten periods then lose 1% of their
    // phase with this.
    constexpr double of_oscillations = 1e-5;
    const bool may_oscillate =
        scheme.kind == Scheme::Kind::stabilised_explicit && !system.has_energy() && system.field_count() > 1;
    // Each cell that reaches a bound errs once, by much, and forgets that at once.
    if (system.has_penalties()) return 2e-4;
    return may_oscillate ? of_oscillations : scheme.tolerance;
}

bool is_semi_implicit(const Scenario& scenario) {
    return (scenario.scheme != "auto" || scenario.has_fixed_step()) &&
           scheme_of(scenario).kind == Scheme::Kind::semi_implicit;
}

}  // namespace spinodal

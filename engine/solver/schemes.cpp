#include <algorithm>

#include "engine/equations/time_scales.hpp"
#include "engine/scenario/keys.hpp"
#include "engine/solver/implicit_scheme.hpp"

namespace spinodal {
namespace {

/// The panels ask often, and most scenarios need no parsing for this.
bool is_noisy(const Scenario& scenario) {
    const auto is_warm = [](const Field& field) { return field.kT != "0"; };
    return (std::ranges::any_of(scenario.fields, is_warm) || is_mentioned(scenario, "white")) &&
           EquationSystem(scenario).is_noisy();
}

}  // namespace

bool is_implicit(const Scenario& scenario) {
    return scenario.scheme == "auto" ? !scenario.has_fixed_step() && !is_noisy(scenario)
                                     : scenario.scheme != "semi-implicit";
}

const SchemeInfo& scheme_of(const Scenario& scenario) {
    static const std::vector<SchemeInfo> schemes{
        {.name = "semi-implicit", .order = 1},
        {.name = "backward-euler",
         .order = 1,
         .make = make_backward_euler,
         .tolerance = 1e-4,
         .cg_tolerance = 1e-3},
        {.name = "dirk2", .order = 2, .make = make_dirk2, .tolerance = 3e-5, .cg_tolerance = 1e-2},
        {.name = "bdf3",
         .order = 3,
         .make = make_bdf3,
         .tolerance = 2e-5,
         .cg_tolerance = 0.01,
         .multistep = true,
         .is_relative = true}};
    std::string name = scenario.scheme;
    // BDF3 slowly grows waves that nothing damps, whatever its step.
    if (name == "auto")
        name = !is_implicit(scenario)                    ? "semi-implicit"
               : carries_waves(EquationSystem(scenario)) ? "dirk2"
                                                         : "bdf3";
    return schemes.at(std::ranges::find(schemes, name, &SchemeInfo::name) - schemes.begin());
}

}  // namespace spinodal

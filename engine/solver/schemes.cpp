#include <algorithm>

#include "engine/solver/implicit_scheme.hpp"

namespace spinodal {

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
         .multistep = true}};
    const std::string chosen = scenario.has_fixed_step() ? "semi-implicit" : "bdf3";
    return schemes.at(
        std::ranges::find(schemes, scenario.scheme == "auto" ? chosen : scenario.scheme, &SchemeInfo::name) -
        schemes.begin());
}

}  // namespace spinodal

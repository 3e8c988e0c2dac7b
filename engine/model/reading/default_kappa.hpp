#pragma once

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// The `kappa` of each table in `scenario.fields` where it gives none. That is "1" for a gradient flow whose
/// derivatives are not in the free energy already, and else "0". The scenario need not have been checked.
std::vector<std::string> default_kappas(const Scenario& scenario);

}  // namespace spinodal

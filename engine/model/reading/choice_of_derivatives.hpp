#pragma once

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// Reads a scenario's equations for the derivatives that grid.derivatives names, or else for those that suit
/// it. That choice rests on the scenario alone, so it is the same on every device. Throws KeyError.
EquationSystem with_chosen_derivatives(const Scenario& scenario);

}  // namespace spinodal

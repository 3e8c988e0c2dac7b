#pragma once

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// The equations of a scenario at t = 0, for the derivatives that it runs with. They are compiled once, and
/// later calls for the same scenario get a copy. Throws KeyError.
EquationSystem equations_of(const Scenario& scenario);

/// Whether `after` starts from other fields than `before` does, other than by a shift of their means.
bool start_differs(const Scenario& before, const Scenario& after);

}  // namespace spinodal

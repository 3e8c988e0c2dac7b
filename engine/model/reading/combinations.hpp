#pragma once

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// The pairs of keys that do not combine, as docs/models.md lists them. Both throw a KeyError.

/// Once the coefficients are known.
void refuse_meaningless(const Scenario& scenario, const EquationSystem& system);
/// Once the equations are.
void refuse_unfit_scheme(const Scenario& scenario, const EquationSystem& system);

}  // namespace spinodal

#pragma once

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// What the form of a system's equations proves about their Jacobian, whatever the fields are. The choice of
/// scheme rests on these.

/// Whether it is a symmetric mobility times a symmetric Hessian, so that nothing oscillates or travels.
bool has_real_spectrum(const EquationSystem& system);

/// Whether a rate may bend or jump as the fields change, or as a front passes over the cells.
bool has_kinks(const EquationSystem& system);

/// Whether the textbook semi-implicit step is as accurate as its order says. That takes constant coefficients
/// in the stiff part, and no noise but such as the step can correct mode by mode.
bool suits_semi_implicit_steps(const EquationSystem& system);

}  // namespace spinodal

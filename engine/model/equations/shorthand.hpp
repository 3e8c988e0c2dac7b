#pragma once

#include "engine/model/equations/equation_system.hpp"
#include "engine/model/physics/walls.hpp"

namespace spinodal {

/// What the keys of a gradient flow stand for, as expressions.

/// Makes the derivatives of whatever has one of those dependences reach the Nyquist modes too.
Expression with_full_derivatives(Expression root, unsigned of = on_anything);

/// Adds the terms of `kappa` and `long_range` to those densities, and sets the system's energy, its parts and
/// the potentials. Without a `strain_energy`, any misfit is a plain dilatation.
void expand_energy(EquationSystem& system, Walls& walls, Expression typed, Expression on_walls,
                   Expression strain_energy);

/// ∇·Σ Mⱼ∇μⱼ for order 1, and −Σ Mⱼ(−Δ)^s μⱼ for any other. `potentials` has one for each field.
Expression mobility_flow(EquationSystem& system, Walls& walls, int field,
                         const std::vector<Expression>& potentials);

/// The multiplier of `FieldEquation::relaxation`, where the mobility has one.
Expression relaxation_of(EquationSystem& system, int field);

/// The rate that each field gets from thermal noise, in real space.
std::vector<Expression> thermal_noise(EquationSystem& system);

}  // namespace spinodal

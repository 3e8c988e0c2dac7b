#pragma once

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// Systems in which the argument of a logarithm comes very near 0.
///
/// A field that falls to such a phase turns a corner within one cell. A spectral derivative rings there, and
/// the logarithm turns that into large errors of the phase. So these systems are solved with stencils of
/// second order.

/// Whether a system has two phases of which the grid cannot resolve the foot, or a mobility that vanishes at
/// the limit of a logarithm and a start near that limit.
bool comes_near_limit(const EquationSystem& system, const Scenario& scenario);

/// Whether some mobility vanishes where the argument of a logarithm does, which cancels its steepness.
bool has_degenerate_mobility(const EquationSystem& system);

/// With each flux M ∇(μ_log + μ_rest), where M depends on the fields, as a diffusion (M μ_log′) ∇u and a
/// drift M ∇μ_rest. Both coefficients stay finite at the limit. The diffusion is fitted to the drift, so that
/// the flux vanishes for Boltzmann's distribution, however steep that is (Scharfetter and Gummel, IEEE Trans.
/// Electron Devices 16, 1969).
Expression with_chained_fluxes(const EquationSystem& system, Expression rate);

/// A change of variables x = W y for Newton's corrections, with W = (1 + H/S)⁻¹, where H is the part of the
/// Hessian of f that comes from the logarithms, or from the penalty at a bound. Then f″ acts on y as about S,
/// however dilute the phase. No conserved mean changes. This gives x where y is the direction, or nothing for
/// a system that needs none.
std::vector<Expression> scaled_directions(const EquationSystem& system, OperatorGraph& graph);

/// The S of each field that suits a stage of that size: midway, on a log scale, between the least and the
/// largest of the other terms in the stage's equation.
std::vector<double> balanced_curvatures(const EquationSystem& system, double h);

}  // namespace spinodal

#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// Lowers an expression to the derivatives of its graph: to stencils, or to multipliers in k. A density is
/// only added up.
Expression discretised(Expression root);
Expression discretised_density(Expression root);

/// With nothing but multipliers, means and solves.
Expression to_spectral(Expression root);

/// The spectral derivative is 0 on the Nyquist plane, so ∂(M ∂v) would leave those modes undamped. This gives
/// them −M̄k², with the mean of M. So it does for the last mode of a series of sines.
Expression with_nyquist_damping(Expression root);

}  // namespace spinodal

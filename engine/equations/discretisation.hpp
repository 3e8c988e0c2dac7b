#pragma once

#include "engine/equations/operator_graph.hpp"

namespace spinodal {

/// Fits an expression to the domain. On the whole box its operators stay, and in a mask they become
/// neighbours.
Expression discretised(Expression root);

/// The spectral derivative is 0 on the Nyquist plane, so ∂(M ∂v) would leave those modes undamped. This gives
/// them −M̄k², with the mean of M.
Expression with_nyquist_damping(Expression root);

/// Finite volumes of second order. A gradient lives on the faces between the cells, a divergence takes its
/// flux from there, and nothing crosses a face without a neighbour. Any other value is averaged to where it
/// is needed. Each face belongs to the cell below it.
Expression to_finite_volumes(Expression root);

}  // namespace spinodal

#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// Fits an expression to the domain. On the whole box its operators stay, and in a mask they become
/// neighbours.
Expression discretised(Expression root);

/// The spectral derivative is 0 on the Nyquist plane, so ∂(M ∂v) would leave those modes undamped. This gives
/// them −M̄k², with the mean of M. So it does for the last mode of a series of sines.
Expression with_nyquist_damping(Expression root);

}  // namespace spinodal

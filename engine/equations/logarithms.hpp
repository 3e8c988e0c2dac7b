#pragma once

#include "engine/equations/operator_graph.hpp"

namespace spinodal {

/// Continues each logarithm of the fields below `floor`, along its tangent. Then x ln x is finite and convex
/// for every x, and a parabola down there, which suits Newton's method. `least`, which may be empty, becomes
/// the least of itself and their arguments.
Expression with_extended_logs(Expression root, Expression floor, Expression& least);

}  // namespace spinodal

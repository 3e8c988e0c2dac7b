#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// Finite volumes of second order. A gradient lives on the faces between the cells, a divergence takes its
/// flux from there, and nothing crosses a face without a neighbour. Any other value is averaged to where it
/// is needed. The coefficient of a flux is taken as layers.hpp says. Each face belongs to the cell below it.
///
/// A fixed value stands where the grid line meets the true edge, which keeps the second order and the
/// symmetry (Gibou, Fedkiw, Cheng and Kang, J. Comput. Phys. 176, 2002).
Expression to_finite_volumes(Expression root);

/// A multiplier as finite volumes have it. They see 2 sin(kΔ/2)/Δ for k.
Expression finite_volume_symbol(Expression symbol);

}  // namespace spinodal

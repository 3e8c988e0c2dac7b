#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// Lowers every derivative to stencils of the graph's order (differences.hpp). A gradient lives on the faces
/// between the cells, a divergence takes its flux from there, and nothing crosses a face without a neighbour.
///
/// At second order, a coefficient on a face is the mean of its values in the two cells. At higher orders it
/// is worked out from the fields on the face, so that it keeps its sign. Layers are taken as layers.hpp says,
/// and their flux is always of second order, so that it reaches across no film.
///
/// A fixed value stands where the grid line meets the true edge, which keeps the second order and the
/// symmetry (Gibou, Fedkiw, Cheng and Kang, J. Comput. Phys. 176, 2002).
///
/// In a density, which is only added up, the square of a slope is that on the faces, whose variation the
/// rates hold.
Expression to_finite_volumes(Expression root, bool is_density = false);

/// 1 in the cells whose face on that side (2 × axis, + 1 for the upper one) lies on that wall, and else 0.
Expression meets(OperatorGraph& graph, int wall, int side);

}  // namespace spinodal

#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// A sparse family keeps a few slots at each point, each with a value and the label of the member that it
/// belongs to. Its equations are those of a dense family with one member for each slot. Only a stencil needs
/// more, since the same member may lie in another slot of the next cell, or in none.
///
/// This takes an expression that has been lowered to shifts. It moves each shift down to the fields, and
/// there picks the slot whose label is that of the cell's own. The label of an empty slot is 0.
Expression with_matched_labels(Expression lowered);

}  // namespace spinodal

#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// What a multigrid (engine/device/multigrid/multigrid.hpp) needs to know of an operator, which is linear in
/// one trial and has been lowered to stencils of the second order. All are sizes, whatever the operator's
/// sign:
///
/// - for each axis, the link to the next cell, which is the weight of that cell's value;
/// - the leak, which is what the operator makes of a constant;
/// - `added`, as it is;
/// - the link to the cell before, along the last axis.
///
/// Cells that share only an edge have no link. An operator that is not symmetric gets the mean of both ways.
std::vector<Expression> multigrid_stencil(Expression product, Expression added, bool is_symmetric);

/// Only a slab that is cut from a larger grid needs the last.
constexpr std::size_t multigrid_rows(int axes, bool is_cut) {
    return axes + (is_cut ? 3 : 2);
}

/// Whether an operator on a trial, before it is lowered, is local and of the second order.
bool suits_multigrid(Expression product);

}  // namespace spinodal

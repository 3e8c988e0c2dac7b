#pragma once

#include "engine/compiler/lowering/finite_volumes.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// A formula with its coordinate along an axis moved by so many cells. Its fields stay as they are.
Expression moved_by(Expression formula, int axis, Expression cells);

/// A formula with the place moved from a cell to the wall on that side. Fields keep the cell's values.
Expression on_wall(Expression formula, int side);

/// Turns an amount for each area of a wall into one for each volume of the cells along it.
Expression wall_density(Expression amount, int wall);
/// The divergences and Laplacians of an expression, with their offsets.
std::vector<Expression> flux_terms(Expression root);

/// What flows in through a wall, as a source in that equation of that field. Where the flux depends on the
/// fields, it is extrapolated to the wall from the two nearest cells.
Expression wall_inflow(Expression flux, int wall, Expression equation, Expression field);

}  // namespace spinodal

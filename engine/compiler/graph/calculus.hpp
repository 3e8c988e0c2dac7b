#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// Replaces each node for which `replacement` gives an expression, and all that is built on it.
Expression substituted(Expression root, const std::function<Expression(Expression)>& replacement);

/// The same for its atoms alone, so that nothing beneath a nonlocal node changes.
Expression with_atoms_replaced(Expression root, const std::function<Expression(Expression)>& replacement);

/// Its nonlocal nodes and symbols, without those beneath a nonlocal node.
std::vector<Expression> atoms_of(Expression root);

/// Writes it as a sum of factors times parts, and gives the factor of each part. A factor has none of the
/// dependences `not_on`. Only nodes with one of the dependences `within` are taken apart.
std::map<Expression, Expression> linear_parts(Expression root, unsigned within, unsigned not_on = on_cell);

/// The change of an expression, to first order, where each symbol changes by `change` of it.
Expression tangent(Expression root, const std::function<Expression(Expression symbol)>& change);

/// Its Jacobian by the fields, times their directions.
Expression jacobian_product(Expression root);

/// The part of that which is stiff: it lets the fields change only beneath the innermost derivative,
/// Laplacian or filter. So in lap(f′(c) − lap(c)) it leaves out f′.
Expression stiff_product(Expression root);

/// δ/δu of the integral of a density, for each field u.
std::vector<Expression> variational_derivatives(Expression density);

/// What it would come to if none of its terms cancelled, which is the scale of its round-off.
Expression uncancelled(Expression root);

/// Whether that node is part of it.
bool holds(Expression root, Expression node);
Expression without_noise(Expression root);

/// Its value where the fields are the same everywhere, which is pointwise.
Expression at_rest(Expression root);

/// A multiplier at k = 0.
Expression at_zero_wavenumber(Expression multiplier);

}  // namespace spinodal

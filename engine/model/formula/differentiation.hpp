#pragma once

#include "engine/model/formula/graph.hpp"

namespace spinodal {

/// The derivative of a pointwise node, from those of its operands.
Expression chain_rule(Expression node, Expression da, Expression db);

/// Constants, symbols and nonlocal nodes, at which a pointwise expression ends.
inline bool is_atom(Expression node) {
    return node.node().op <= Op::nonlocal;
}

/// The derivative by one atom, while the others stand still.
Expression partial_derivative(Expression root, Expression atom);

}  // namespace spinodal

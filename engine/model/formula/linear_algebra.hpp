#pragma once

#include <vector>

#include "engine/model/formula/graph.hpp"

namespace spinodal {

using ExpressionMatrix = std::vector<std::vector<Expression>>;

/// The solution of a small linear system as formulas, by Gauss-Jordan elimination. With `pivots`, the
/// formulas exchange rows as the numbers ask for it.
std::vector<Expression> solved(ExpressionMatrix matrix, std::vector<Expression> right, bool pivots = false);

}  // namespace spinodal

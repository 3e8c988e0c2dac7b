#pragma once

#include "engine/equations/walls.hpp"

namespace spinodal {

/// What a field that is solved for comes to.
struct Constraint {
    Expression solution;
    /// Where no wall fixes the field: what is left of the equation, which must be 0 on average; the size of
    /// its right side; and that of the terms there, before they cancel.
    Expression defect = {};
    Expression right_size = {};
    Expression terms_size = {};
};

/// Solves residual = 0 for a field. It is one division in k where the coefficients are the same everywhere
/// and one series suits all walls, and else a solve. `inflow` is what the walls add to a term ∇·(ε∇u). Throws
/// KeyError.
Constraint solve_for(Expression field, Expression residual, Expression inflow, const Walls& walls,
                     const std::string& key);

/// A preconditioner's multiplier, with the mean taken for the longest wave that fits between a wall and a
/// mirror.
Expression with_mean_as_wave(Expression symbol);

}  // namespace spinodal

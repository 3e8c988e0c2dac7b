#pragma once

#include "engine/model/physics/walls.hpp"

namespace spinodal {

/// What a field that is solved for comes to.
struct Constraint {
    Expression solution;
    /// The sizes of its right side, and of the terms there before they cancel.
    Expression right_size = {};
    Expression terms_size = {};
    /// What no solution can meet, where there may be such a thing. Where no wall fixes the field, that is
    /// what is left of the equation, and in a mask also the mean source of each piece. Where a wall does, it
    /// is the waves of the sources that the operator turns into 0.
    Expression defect = {};
    Expression piece_defect = {};
    Expression resonance = {};
    /// Those that vary, where a multigrid could solve it.
    std::vector<Expression> coefficients = {};
};

/// Solves residual = 0 for a field. It is one division in k where the coefficients are the same everywhere
/// and one series suits all walls, and else a solve. `inflow` is what the walls add to a term ∇·(ε∇u), and
/// may hold the field too. Throws KeyError.
Constraint solve_for(Expression field, Expression residual, Expression inflow, const Walls& walls,
                     const std::string& key);

/// The problem with a piece of a mask whose sources have no way out, for the text of a place within it.
std::string unbalanced_piece(const std::string& place);

/// A preconditioner's multiplier, with the mean taken for the longest wave that fits between a wall and a
/// mirror.
Expression with_mean_as_wave(Expression symbol);

}  // namespace spinodal

#pragma once

#include "engine/model/physics/newton.hpp"
#include "engine/model/physics/walls.hpp"

namespace spinodal {

/// The solution of a linear equation.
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

/// Solves linear equations for their fields. One alone is one division in k where the coefficients are the
/// same everywhere and one series suits all walls. Anything else is a solve. Throws KeyError.
std::vector<Constraint> solve_for(const std::vector<Equation>& equations, const Walls& walls);

/// A symbol for the wave that has that wavenumber along each axis.
Expression at_wave(Expression symbol, Expression along_each_axis);

/// The problem with a piece of a mask whose sources have no way out, for the text of a place within it.
std::string unbalanced_piece(const std::string& place);

/// A preconditioner's multiplier, with the mean taken for the longest wave that fits between a wall and a
/// mirror.
Expression with_mean_as_wave(Expression symbol);

}  // namespace spinodal

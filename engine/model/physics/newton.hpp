#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// residual + inflow = 0, for a field. The inflow is what the walls add to a term ∇·(ε∇u), and takes its
/// sign.
struct Equation {
    Expression field;
    Expression residual;
    Expression inflow;
    std::string key;
};

/// What a field that is solved for comes to.
///
/// The state keeps the last solution of a nonlinear equation, in the field's own place. `solution` is a few
/// steps of Newton's method from there. All but the last are frozen, so its derivative is the implicit one.
/// Within a time step it is NaN where they have not converged, which makes the step shorter.
struct Root {
    Expression solution;
    /// One careful step, for a state that may be far from the solution. A linear equation has none.
    Expression improved = {};
};

bool are_linear(const std::vector<Equation>& equations);

/// For equations that are pointwise in their fields, or whose fields are uniform and only stand within means.
/// Throws a KeyError.
std::vector<Root> solve_in_place(const std::vector<Equation>& equations);

/// For nonlinear equations with derivatives of their fields. `solve` gets them linearised about the
/// `guesses`, which are symbols, and returns each field's solution.
using LinearSolver = std::function<std::vector<Expression>(const std::vector<Equation>& linear,
                                                           const std::vector<Expression>& guesses)>;
std::vector<Root> solve_by_linearising(const std::vector<Equation>& equations, const LinearSolver& solve);

/// With each of those nodes replaced, all at once.
Expression with_values(Expression root, const std::vector<Expression>& nodes,
                       const std::vector<Expression>& values);
std::vector<Expression> fields_of(const std::vector<Equation>& equations);

}  // namespace spinodal

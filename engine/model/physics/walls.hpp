#pragma once

#include <map>

#include "engine/compiler/graph/operator_graph.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// A flux with each slope along that axis as it is where no wall has a value, and without offsets.
Expression with_level_slopes(Expression flux, int axis);
/// ∂/∂x of a flux that crosses those Ends alone. Where it crosses none, all its slopes bend to the wall in
/// the same way, so that their errors cancel.
Expression divergence_through(Expression flux, int axis, unsigned ends);
/// The fixed gradients along that axis that a flux holds.
std::vector<Expression> fixed_slopes(Expression flux, int axis);

/// Makes the derivatives of formulas. Each depends on its operand and on the values on the walls alone.
///
/// The grid has three ways to take one: a value has no slope at a wall, a flux is 0 there, and a field with a
/// value there has a series of its own. The rules of calculus take anything else apart into those, and into
/// formulas of the place, whose derivatives are exact.
class Walls {
public:
    explicit Walls(OperatorGraph& graph) : graph_(graph) {}

    /// Gives a field that value on a wall. It is a formula of the place.
    void fix(Expression field, int wall, Expression value) { values_[field][wall] = value; }
    Ends ends(Expression field, int axis) const;

    /// Of a value, and of anything.
    Expression gradient(Expression a, int axis);
    Expression derivative(Expression a, int axis);
    /// A flux crosses a wall where it holds the slope of a field that has a value there.
    Expression divergence(Expression flux, int axis);
    Expression divergence(const Vector& flux);
    Expression laplacian(Expression a);

private:
    /// Whether it is pointwise, and holds a field with a value at an end of that axis.
    bool has_wall_value(Expression a, int axis) const;
    Expression slope_of(Expression field, int axis);
    /// As a value or as a flux, whichever it is.
    Expression on_grid(Expression a, int axis);
    /// By the rules for sums, products and chains.
    Expression by_calculus(Expression a, int axis);
    /// Without its terms f (∂a/∂y, −∂a/∂x) in any plane, which have no divergence.
    Vector without_curls(Vector flux);

    OperatorGraph& graph_;
    std::map<Expression, std::map<int, Expression>> values_;
    /// The formulas whose gradients are written with those of their fields, and so are no operand of any
    /// node.
    std::set<Expression> expanded_;
};

}  // namespace spinodal

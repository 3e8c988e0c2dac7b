#pragma once

#include <map>

#include "engine/compiler/graph/operator_graph.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// What the divergence of a flux along an axis has beyond its slope. Along a radius r that is the flux over
/// r, or twice that about a point.
Expression spreading(Expression flux, int axis);

/// A flux with each slope along that axis as it is where no wall has a value, and without offsets.
Expression with_level_slopes(Expression flux, int axis);
/// ∂/∂x of a flux that crosses those Ends alone. Where it crosses none, all its slopes bend to the wall in
/// the same way, so that their errors cancel. `parts` is as for Walls::parts(), and else those of its slopes.
Expression divergence_through(Expression flux, int axis, unsigned ends, Expression parts = {});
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

    /// Gives a field that value on a wall. It is a formula of the place, and so is any `share`, which is 1 on
    /// the part of the wall that it holds for, and else 0. The parts of one wall must not overlap.
    void fix(Expression field, int wall, Expression value, Expression share = {});
    Ends ends(Expression field, int axis) const;
    /// The second operand of its fixed gradients; none where its values cover their walls.
    Expression parts(Expression field, int axis) const;

    /// Says that a component of a velocity has those values on the closed faces below and above each cell.
    void let_cross(Expression velocity, int axis, const std::array<Expression, 2>& speeds) {
        crossings_[axis] = {velocity, speeds};
    }
    /// What that adds to the divergence of a flux along the axis. The fluid carries a field's value on the
    /// wall, and else that of the cell.
    Expression carried_across(Expression flux, int axis) const;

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
    /// ∂/∂x of a flux, with all that crosses the walls.
    Expression of_flux(Expression flux, int axis) const;
    /// As a value or as a flux, whichever it is.
    Expression on_grid(Expression a, int axis);
    /// By the rules for sums, products and chains.
    Expression by_calculus(Expression a, int axis);
    /// Without its terms f (∂a/∂y, −∂a/∂x) in any plane, which have no divergence.
    Vector without_curls(Vector flux);

    OperatorGraph& graph_;
    struct Fixed {
        Expression value;
        Expression share;
    };
    std::map<Expression, std::map<int, Fixed>> values_;
    std::map<int, std::pair<Expression, std::array<Expression, 2>>> crossings_;
    /// The formulas whose gradients are written with those of their fields, and so are no operand of any
    /// node.
    std::set<Expression> expanded_;
};

}  // namespace spinodal

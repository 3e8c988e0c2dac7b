#pragma once

#include <map>

#include "engine/equations/operator_graph.hpp"
#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// 1 in the cells whose face on that side (2 × axis, + 1 for the upper one) lies on that wall, and else 0.
Expression meets(OperatorGraph& graph, int wall, int side);

/// Turns an amount for each area of a wall into one for each volume of the cells along it.
Expression wall_density(Expression amount, int wall);
/// Turns an amount for each volume into what the cells along a mask's edge lack of it, where the true edge
/// lies beyond the staircase, or have too much, where it lies within.
Expression sliver_density(Expression amount);
/// The same as wall_density() for what flows in, as a source.
Expression wall_inflow(Expression flux, int wall);

/// Makes derivatives that know the values on the walls. Without any, a value has no slope at a wall, and no
/// flux crosses it.
class Walls {
public:
    explicit Walls(OperatorGraph& graph) : graph_(graph) {}

    /// Gives a field that value on a wall. It is a formula of the place.
    void fix(Expression field, int wall, Expression value) { values_[field][wall] = value; }
    Ends ends(Expression field, int axis) const;

    /// The field whose equation is being written. A flux crosses a wall only where that field has a value,
    /// and the flux holds its slope. Outside any equation, every field counts.
    Expression owner;

    /// Of a value; and of anything, where what is not plainly a value counts as a flux.
    Expression gradient(Expression a, int axis);
    Expression derivative(Expression a, int axis);
    Expression divergence(Expression flux, int axis);
    Expression laplacian(Expression a);

private:
    /// Whether it is pointwise, and holds a field with a value at an end of that axis.
    bool has_wall_value(Expression a, int axis) const;
    Expression slope_of(Expression field, int axis);
    /// The ends at which the slopes in a flux are fixed. Only those of `field` count, if there is one.
    static unsigned open_ends(Expression flux, int axis, Expression field);

    OperatorGraph& graph_;
    std::map<Expression, std::map<int, Expression>> values_;
};

}  // namespace spinodal

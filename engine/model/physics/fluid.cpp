#include "engine/model/physics/fluid.hpp"

namespace spinodal {

Vector Fluid::each(const std::function<Expression(int)>& component) const {
    Vector vector;
    for (int axis = 0; axis < 3; ++axis)
        vector.at(axis) = axis < axes_ ? component(axis) : graph_.constant(0);
    return vector;
}

Expression Fluid::divergence(const Vector& vector) const {
    Expression sum = graph_.constant(0);
    for (int axis = 0; axis < axes_; ++axis)
        sum = sum + graph_.make(Operator::divergence, vector.at(axis), axis);
    return sum;
}

/// The last term is 0 for the true flow. It damps any divergence that an inexact solve leaves.
Vector Fluid::acceleration(const Vector& kept, const Vector& force, Expression density) const {
    const Vector carried = unknowns(advection(kept));
    const Vector pushed = unknowns(force);
    const Vector viscous = viscous_force(kept);
    const Vector free =
        projected(each([&](int i) { return carried.at(i) + (pushed.at(i) + viscous.at(i)) / density; }));
    const Expression swelling = divergence(velocity(kept));
    const Vector damping =
        unknowns(each([&](int i) { return graph_.make(Operator::gradient, swelling, i); }));
    return each([&](int i) {
        return free.at(i) + graph_.make(Operator::typical, viscosity_) / density * damping.at(i);
    });
}

Expression without_nyquist(OperatorGraph& graph) {
    Expression kept = graph.constant(1);
    for (int axis = 0; axis < graph.grid().axes; ++axis)
        kept = kept * (1 - graph.find(Symbol::Kind::nyquist, axis));
    return kept;
}

}  // namespace spinodal

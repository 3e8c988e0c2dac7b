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

Vector Fluid::with_damped(const Vector& rates, Expression swelling) const {
    const Vector slope = unknowns(each([&](int i) { return graph_.make(Operator::gradient, swelling, i); }));
    const Expression diffusivity =
        graph_.make(Operator::typical, viscosity_) / graph_.make(Operator::largest, density_);
    return each([&](int i) { return rates.at(i) + diffusivity * slope.at(i); });
}

Expression without_nyquist(OperatorGraph& graph) {
    Expression kept = graph.constant(1);
    for (int axis = 0; axis < graph.grid().axes; ++axis)
        kept = kept * (1 - graph.find(Symbol::Kind::nyquist, axis));
    return kept;
}

}  // namespace spinodal

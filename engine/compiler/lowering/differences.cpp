#include "engine/compiler/lowering/differences.hpp"

#include "engine/compiler/graph/calculus.hpp"

namespace spinodal {
namespace {

// Taylor's coefficients of each exact operator over its formula of second order, in powers of T = −4
// sin²(kΔ/2).
constexpr std::array staggered_slope{1.0, -1.0 / 24, 3.0 / 640, -5.0 / 7168};
constexpr std::array staggered_mean{1.0, -1.0 / 8, 3.0 / 128, -5.0 / 1024};
constexpr std::array central_slope{1.0, -1.0 / 6, 1.0 / 30, -1.0 / 140};
constexpr std::array central_curvature{1.0, -1.0 / 12, 1.0 / 90, -1.0 / 560};

/// The terms that an order needs, applied to `a` by Horner's rule.
Expression series_times(const std::array<double, 4>& series, int order, Expression a,
                        const std::function<Expression(Expression)>& second_difference) {
    Expression sum = series.at(order / 2 - 1) * a;
    for (int power = order / 2 - 2; power >= 0; --power) sum = series.at(power) * a + second_difference(sum);
    return sum;
}

}  // namespace

bool Differences::stops_at_edges(int axis) const {
    return order_ > 2 && (graph_.is_masked() || (graph_.grid().wall.at(axis) && graph_.has_slopes_at_walls) ||
                          (axis == 0 && graph_.grid().is_radial()));
}

std::vector<double> Differences::weights(const Series& series, int axis) const {
    const int terms = stops_at_edges(axis) ? 1 : order_ / 2;
    std::vector<double> sum(terms + 2);
    for (int power = terms - 1; power >= 0; --power) {
        const std::vector<double> before = sum;
        for (int j = 0; j < terms; ++j) sum[j] = before[std::abs(j - 1)] - 2 * before[j] + before[j + 1];
        sum[0] += series.at(power);
    }
    return sum;
}

Expression Differences::corrected(const Series& series, Expression face, int axis) const {
    if (!stops_at_edges(axis)) return face;
    const Expression is_inner = graph_.open(2 * axis) * graph_.open(2 * axis + 1);
    return series_times(series, order_, face, [&](Expression each) {
        const Expression across = is_inner.with(Op::when, each - shifted(each, {axis, -1}));
        return shifted(across, {axis, 1}) - across;
    });
}

Expression Differences::shifted(Expression a, Shift shift) const {
    if (shift.cells == 0) return a;
    shift.is_flux &= graph_.grid().wall.at(shift.axis);
    return graph_.make(Operator::shift, a, shift.detail());
}

Expression Differences::rise(Expression a, int side) const {
    return graph_.open(side).with(Op::when, shifted(a, {side / 2, side % 2 == 0 ? -1 : 1}) - a);
}

Expression Differences::neighbour(Expression a, int side) const {
    if (!graph_.depends(a, on_cell)) return a;
    const Expression open = graph_.open(side);
    return open.with(Op::when, shifted(a, {side / 2, side % 2 == 0 ? -1 : 1})) + (1 - open).with(Op::when, a);
}

Expression Differences::on_open_faces(Expression face, int axis) const {
    return graph_.open(2 * axis + 1).with(Op::when, face);
}

Expression Differences::paired(const Series& series, int axis, int sign,
                               const std::function<Expression(int)>& value) const {
    const std::vector<double> w = weights(series, axis);
    Expression sum = graph_.constant(0);
    for (int j = static_cast<int>(w.size()) - 2; j >= 1; --j)
        sum = sum + (w[j - 1] + sign * w[j]) * (value(j) + sign * value(1 - j));
    return sign > 0 ? 0.5 * sum : sum * graph_.per_spacing(axis);
}

Expression Differences::to_faces(const Series& series, Expression a, int axis, int sign) const {
    return corrected(series, paired(series, axis, sign, [&](int j) { return shifted(a, {axis, j}); }), axis);
}

Expression Differences::to_cells(const Series& series, Expression face, int axis, int sign) const {
    const Expression flux = on_open_faces(corrected(series, face, axis), axis);
    return paired(series, axis, sign, [&](int j) { return shifted(flux, {axis, j - 1, true}); });
}

Expression Differences::slope_on_faces(Expression a, int axis) const {
    return to_faces(staggered_slope, a, axis, -1);
}

Expression Differences::mean_on_faces(Expression a, int axis) const {
    return graph_.depends(a, on_cell) ? to_faces(staggered_mean, a, axis, 1) : a;
}

std::pair<Expression, Expression> Differences::radial(int axis) const {
    return axis == 0 ? std::pair(graph_.radial_face(1), graph_.radial_cell())
                     : std::pair(graph_.constant(1), graph_.constant(1));
}

Expression Differences::divergence(Expression face, int axis) const {
    const auto [on_face, in_cell] = radial(axis);
    return to_cells(staggered_slope, on_face * cut_face(2 * axis + 1) * face, axis, -1) *
           graph_.per_cut_cell() / in_cell;
}

Expression Differences::share_in_cells(Expression face, int axis) const {
    const auto [on_face, in_cell] = radial(axis);
    return mean_in_cells(on_face * face, axis) / in_cell;
}

Expression Differences::mean_in_cells(Expression face, int axis) const {
    return to_cells(staggered_mean, cut_face(2 * axis + 1) * face, axis, 1) * per_cut_cell();
}

Expression Differences::slope_in_cells(Expression a, int axis) const {
    if (stops_at_edges(axis))
        return to_cells(central_slope,
                        cut_face(2 * axis + 1) * Differences(graph_, 2).slope_on_faces(a, axis), axis, 1) *
               per_cut_cell();
    const std::vector<double> w = weights(central_slope, axis);
    Expression sum = graph_.constant(0);
    for (int j = order_ / 2; j >= 1; --j)
        sum = sum + (w[j - 1] - w[j + 1]) * (graph_.is_masked()
                                                 ? cut_face(2 * axis + 1) * rise(a, 2 * axis + 1) -
                                                       cut_face(2 * axis) * rise(a, 2 * axis)
                                                 : shifted(a, {axis, j}) - shifted(a, {axis, -j}));
    return sum * (0.5 * graph_.per_spacing(axis)) * per_cut_cell();
}

Expression Differences::second_derivative(Expression a, int axis) const {
    if (graph_.has_cut_cells || (axis == 0 && graph_.grid().is_radial())) {
        if (order_ > 2) return divergence(slope_on_faces(a, axis), axis);
        const auto inflow = [&](int side) {
            return graph_.radial_ratio(side) * cut_face(side) * rise(a, side);
        };
        return (inflow(2 * axis + 1) + inflow(2 * axis)) * graph_.per_spacing(axis).with(Op::power, 2) *
               graph_.per_cut_cell();
    }
    if (stops_at_edges(axis))
        return to_cells(central_curvature, Differences(graph_, 2).slope_on_faces(a, axis), axis, -1);
    const std::vector<double> w = weights(central_curvature, axis);
    Expression sum = graph_.constant(0);
    // Each term is exactly 0 for a uniform field.
    for (int j = order_ / 2; j >= 1; --j)
        sum = sum + (w[j - 1] - 2 * w[j] + w[j + 1]) *
                        (graph_.is_masked() ? rise(a, 2 * axis + 1) + rise(a, 2 * axis)
                                            : (shifted(a, {axis, j}) + shifted(a, {axis, -j})) - 2 * a);
    return sum * graph_.per_spacing(axis).with(Op::power, 2);
}

/// By its series, which is exact to round-off there. A CPU works that out in its vectors, unlike sin().
static Expression sine_within_a_right_angle(Expression angle) {
    Expression sum = graph_of(angle).constant(1);
    for (int n = 20; n > 0; n -= 2) sum = 1 - 1.0 / (n * (n + 1)) * (angle * angle) * sum;
    return angle * sum;
}

Expression stencil_symbol(Expression symbol) {
    using Kind = Symbol::Kind;
    OperatorGraph& graph = graph_of(symbol);
    std::map<Expression, Expression> seen;
    Expression square = graph.constant(0);
    for (int axis = 0; axis < graph.grid().axes; ++axis) {
        const Expression k = graph.find(Kind::wavenumber, axis);
        const Expression sine = sine_within_a_right_angle(0.5 * graph.spacing(axis) * k);
        const auto times_t = [&](Expression a) { return -4 * (sine * sine) * a; };
        const Expression plain = 2 / graph.spacing(axis) * sine;
        seen[k] = series_times(staggered_slope, graph.order(), plain, times_t);
        square = square + series_times(central_curvature, graph.order(), plain * plain, times_t);
    }
    seen[graph.find(Kind::wavenumber_squared)] = square;
    return substituted(symbol, [&](Expression node) {
        return is_reduction(node) ? node : seen.contains(node) ? seen[node] : Expression();
    });
}

}  // namespace spinodal

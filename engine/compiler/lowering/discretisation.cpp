#include "engine/compiler/lowering/discretisation.hpp"

#include <numbers>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/finite_volumes.hpp"
#include "engine/compiler/lowering/sparse_families.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

bool is_plain_derivative(Expression node) {
    return is_operator(node, Operator::gradient) || is_operator(node, Operator::divergence);
}

/// The derivative of a value that is 0 on those ends and level on any other, or minus its adjoint. With one
/// of each, the value times cos(πx/2L) and times sin(πx/2L) are a series of cosines and one of sines, in
/// which
///
///     ∂a = cos · ∂(a cos) + sin · ∂(a sin).
Expression with_series(Expression node, Expression a) {
    OperatorGraph& graph = graph_of(node);
    const int axis = axis_of(node);
    const bool is_adjoint = kind_of(node) == Operator::open_divergence;
    const auto slope = [&](Expression of, bool is_odd) {
        return graph.make(is_odd != is_adjoint ? Operator::divergence : Operator::gradient, of, axis);
    };
    if (ends_of(node) == both_ends) return slope(a, true);
    const double quarter = std::numbers::pi / 2 / static_cast<double>(graph.grid().size.at(axis));
    const Expression angle = quarter * (0.5 + graph.find(Kind::index, axis));
    const Expression cosine = angle.with(Op::cos);
    const Expression sine = angle.with(Op::sin);
    return cosine * slope(cosine * a, ends_of(node) == low_end) +
           sine * slope(sine * a, ends_of(node) == high_end);
}

Expression to_series(Expression root) {
    return rewrite(root, [](Expression node, Expression a, Expression b) {
        if (is_operator(node, Operator::fixed_gradient) || is_operator(node, Operator::open_divergence))
            return with_series(node, a);
        return is_operator(node, Operator::held) ? a : graph_of(node).rebuilt(node, a, b);
    });
}

}  // namespace

Expression discretised(Expression root) {
    return graph_of(root).is_spectral() ? to_spectral(root) : with_matched_labels(to_finite_volumes(root));
}

Expression discretised_density(Expression root) {
    return graph_of(root).is_spectral() ? to_spectral(root)
                                        : with_matched_labels(to_finite_volumes(root, true));
}

Expression to_spectral(Expression root) {
    return to_series(with_nyquist_damping(root));
}

Expression with_nyquist_damping(Expression root) {
    OperatorGraph& graph = graph_of(root);
    return rewrite(root, [&](Expression node, Expression flux, Expression b) {
        if (is_operator(node, Operator::offset)) return flux;
        Expression result = graph.rebuilt(node, flux, b);
        const bool has_sines = is_operator(node, Operator::open_divergence) && ends_of(node) == both_ends;
        if (!has_sines && !is_plain_derivative(node)) return result;
        const int axis = axis_of(node);
        if (!has_sines && (graph.grid().wall.at(axis) || graph.grid().size.at(axis) % 2 == 1)) return result;
        const Expression k = graph.find(Kind::wavenumber, axis) * graph.find(Kind::nyquist, axis);
        for (const Expression slope : atoms_of(flux)) {
            const bool is_like =
                has_sines ? is_operator(slope, Operator::fixed_gradient) : is_plain_derivative(slope);
            if (!is_like || detail_of(slope) != detail_of(node)) continue;
            const Expression coefficient = partial_derivative(flux, slope);
            if (!graph.depends(coefficient, on_cell) || graph.depends(coefficient, on_noise)) continue;
            const auto odd = static_cast<int>(graph.odd_axes(slope.a())) | (has_sines ? 1 << axis : 0);
            result = result - graph.make(Operator::typical, coefficient.with(Op::finite)) *
                                  graph.make(Operator::filter, slope.a(), odd, k * k);
        }
        return result;
    });
}

}  // namespace spinodal

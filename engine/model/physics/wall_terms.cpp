#include "engine/model/physics/wall_terms.hpp"

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

/// Adds up, over the faces of a cell that lie on a wall, an amount for each area of that side.
Expression over_faces(OperatorGraph& graph, int wall, const std::function<Expression(int side)>& amount) {
    Expression density = graph.constant(0);
    for (int side = 0; side < 2 * graph.grid().axes; ++side) {
        const Expression area =
            graph.radial_ratio(side) *
            (wall == Wall::mask ? graph.area(side) * graph.per_cut_cell() : graph.constant(1));
        if (const Expression share = area * meets(graph, wall, side); !share.equals(0))
            density = density + share * (amount(side) / graph.spacing(side / 2));
    }
    return density;
}

Expression with_index(Expression formula, int axis, Expression other) {
    const Expression index = graph_of(formula).find(Kind::index, axis);
    return with_atoms_replaced(formula, [&](Expression atom) { return atom == index ? other : atom; });
}

/// kΔ/2 along an axis.
Expression half_phase(OperatorGraph& graph, int axis) {
    return 0.5 * graph.spacing(axis) * graph.find(Kind::wavenumber, axis);
}

/// A formula on the wall of that side, on the straight line through its values for the fields of the two
/// nearest cells. Unlike a line through the fields, this never leaves the formula's domain.
Expression extrapolated(Expression formula, int side) {
    OperatorGraph& graph = graph_of(formula);
    const Expression first = on_wall(formula, side);
    const auto varies = [&](Expression node) {
        return graph.depends(node, on_fields) && graph.depends(node, on_cell);
    };
    if (!varies(first)) return first;
    // Beside a mirror, the second difference is the second cell less the first. Its symbol is −4 sin²(kΔ/2).
    if (graph.is_spectral())
        return graph.make(Operator::filter, first, 0,
                          1 + 2 * half_phase(graph, side / 2).with(Op::sin).with(Op::power, 2));
    const Expression second = with_atoms_replaced(first, [&](Expression atom) {
        return varies(atom) ? graph.make(Operator::neighbour, atom, side ^ 1) : atom;
    });
    return first + graph.reach(side) * (first - second);
}

/// What the inflow on that side must be multiplied by, to be of second order in a ∇·(D∇u) + b·∇u.
///
/// Where a varies, as 1/x² does in a ball, 1/a weighs the volume of the cells and the area of the wall. And
/// the grid gives ∇u no slope at the wall, so b·∇u lacks b times the true slope over some part of a cell: a
/// half for finite volumes, and a quarter for a series of cosines.
Expression inflow_weight(Expression equation, Expression field, int side) {
    OperatorGraph& graph = graph_of(field);
    const int axis = side / 2;
    const auto factor_of_slope = [&](Expression root) {
        Expression sum = graph.constant(0);
        for (const Expression atom : atoms_of(root)) {
            const bool is_slope =
                is_operator(atom, Operator::gradient) || is_operator(atom, Operator::fixed_gradient);
            if (is_slope && axis_of(atom) == axis && holds(atom, field))
                sum = sum + partial_derivative(root, atom) * partial_derivative(atom.a(), field);
        }
        return sum;
    };
    Expression diffusivity = graph.constant(0);
    Expression weight = graph.constant(1);
    for (const Expression term : flux_terms(equation)) {
        const bool is_laplacian = is_operator(term, Operator::laplacian);
        if (is_flux_offset(term) || !holds(term, field) || (!is_laplacian && axis_of(term) != axis)) continue;
        const Expression a = partial_derivative(equation, term);
        diffusivity = diffusivity +
                      a * (is_laplacian ? partial_derivative(term.a(), field) : factor_of_slope(term.a()));
        if (const Expression there = on_wall(a, side); there != a)
            weight = 1 + (-1 + a / there).with(Op::finite);
    }
    if (diffusivity.equals(0)) return weight;
    const double part = (side % 2 == 0 ? -1 : 1) * (!graph.is_spectral() ? 0.5 : 0.25);
    // A grid on which the drift outweighs diffusion within one cell does not resolve the slope at the wall.
    const Expression peclet =
        (graph.spacing(axis) * factor_of_slope(equation) / diffusivity).with(Op::finite);
    return weight * (1 + part * peclet.with(Op::max, -1).with(Op::min, 1));
}

}  // namespace

Expression moved_by(Expression formula, int axis, Expression cells) {
    return with_index(formula, axis, graph_of(formula).find(Kind::index, axis) + cells);
}

Expression on_wall(Expression formula, int side) {
    OperatorGraph& graph = graph_of(formula);
    if (!graph.is_spectral())
        return moved_by(formula, side / 2, (side % 2 == 0 ? -1 : 1) * graph.reach(side));
    const auto points = static_cast<double>(graph.grid().size.at(side / 2));
    return with_index(formula, side / 2, graph.constant(side % 2 * points - 0.5));
}

Expression wall_density(Expression amount, int wall) {
    return over_faces(graph_of(amount), wall, [&](int side) { return on_wall(amount, side); });
}

std::vector<Expression> flux_terms(Expression root) {
    std::vector<Expression> terms = atoms_of(root);
    std::erase_if(terms, [](Expression atom) {
        return !is_operator(atom, Operator::divergence) && !is_operator(atom, Operator::open_divergence) &&
               !is_operator(atom, Operator::laplacian) && !is_flux_offset(atom);
    });
    return terms;
}

/// A source in the first cells is what finite differences need to keep a slope at the wall. The spectral
/// Laplacian is larger by (kΔ/2)²/sin²(kΔ/2), and so is this source, or it would be of first order only.
Expression wall_inflow(Expression flux, int wall, Expression equation, Expression field) {
    OperatorGraph& graph = graph_of(flux);
    const auto weight = [&](int side) { return inflow_weight(equation, field, side); };
    if (!graph.is_spectral())
        return over_faces(graph, wall, [&](int side) { return weight(side) * extrapolated(flux, side); });
    const Expression half = half_phase(graph, wall / 2);
    const Expression excess = (-1 + (half / half.with(Op::sin)).with(Op::power, 2)).with(Op::finite);
    const Expression density = over_faces(graph, wall, [&](int side) { return extrapolated(flux, side); });
    return weight(wall) * graph.make(Operator::filter, density, 0, 1 + excess);
}

}  // namespace spinodal

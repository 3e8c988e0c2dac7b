#include "engine/equations/walls.hpp"

#include "engine/equations/calculus.hpp"
#include "engine/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

double points_along(const OperatorGraph& graph, int axis) {
    return static_cast<double>(graph.grid().size.at(axis));
}

/// A formula with the place moved from a cell to the wall on that side. Fields keep the cell's values.
Expression on_wall(Expression formula, int side) {
    OperatorGraph& graph = graph_of(formula);
    const Expression index = graph.find(Kind::index, side / 2);
    const Expression moved = graph.is_masked()
                                 ? index + (side % 2 == 0 ? -1 : 1) * graph.find(Kind::reach, side)
                                 : graph.constant(side % 2 * points_along(graph, side / 2) - 0.5);
    return rewrite(
        formula,
        [&](Expression node, Expression a, Expression b) {
            return node == index ? moved : graph.rebuilt(node, a, b);
        },
        is_atom);
}

/// A formula of the place alone, without jumps. It need not be periodic, so calculus does better than the
/// grid.
bool has_exact_slope(Expression a) {
    const auto jumps = [](Expression node) {
        const Op op = node.node().op;
        return op == Op::nonlocal || op == Op::step || op == Op::floor || op == Op::when;
    };
    return !graph_of(a).depends(a, on_fields | on_noise) && std::ranges::none_of(nodes_under({a}), jumps);
}

}  // namespace

Expression meets(OperatorGraph& graph, int wall, int side) {
    const int axis = side / 2;
    const Expression index = graph.find(Kind::index, axis);
    const Expression is_last =
        (side % 2 == 0 ? 0.5 - index : (1.5 - points_along(graph, axis)) + index).with(Op::step);
    const Expression on_box = graph.grid().wall.at(axis) ? is_last : graph.constant(0);
    if (wall == Wall::mask) return (1 - graph.find(Kind::open, side)) * (1 - on_box);
    return wall == side ? on_box : graph.constant(0);
}

Expression wall_density(Expression amount, int wall) {
    OperatorGraph& graph = graph_of(amount);
    Expression density = graph.constant(0);
    for (int side = 0; side < 2 * graph.grid().axes; ++side) {
        const Expression area = wall == Wall::mask ? graph.find(Kind::area, side) : graph.constant(1);
        density =
            density + area * meets(graph, wall, side) * (on_wall(amount, side) / graph.spacing(side / 2));
    }
    return density;
}

Expression sliver_density(Expression amount) {
    OperatorGraph& graph = graph_of(amount);
    Expression share = graph.constant(0);
    for (int side = 0; side < 2 * graph.grid().axes; ++side) {
        const Expression area = graph.find(Kind::area, side);
        share = share + area * area * (-0.5 + graph.find(Kind::reach, side));
    }
    return share * amount;
}

/// A source in the first cells is what finite differences need to keep a slope at the wall. The spectral
/// Laplacian is larger by (kΔ/2)²/sin²(kΔ/2), and so is this source, or it would be of first order only.
Expression wall_inflow(Expression flux, int wall) {
    OperatorGraph& graph = graph_of(flux);
    if (graph.is_masked()) return wall_density(flux, wall);
    const Expression half = 0.5 * graph.spacing(wall / 2) * graph.find(Kind::wavenumber, wall / 2);
    const Expression excess = (-1 + (half / half.with(Op::sin)).with(Op::power, 2)).with(Op::finite);
    return graph.make(Operator::filter, wall_density(flux, wall), 0, 1 + excess);
}

Ends Walls::ends(Expression field, int axis) const {
    const auto found = values_.find(field);
    if (found == values_.end() || axis >= graph_.grid().axes) return {};
    const auto at = [&](int wall, unsigned end) { return found->second.contains(wall) ? end : 0; };
    return static_cast<Ends>(at(2 * axis, low_end) | at(2 * axis + 1, high_end) | at(Wall::mask, mask_end));
}

bool Walls::has_wall_value(Expression a, int axis) const {
    return !values_.empty() && !graph_.depends(a, on_operators) &&
           std::ranges::any_of(atoms_of(a), [&](Expression atom) { return ends(atom, axis) != 0; });
}

Expression Walls::slope_of(Expression field, int axis) {
    const Ends fixed = ends(field, axis);
    if (fixed == 0) return graph_.make(Operator::gradient, field, axis);
    const auto fixed_gradient = [&](Expression a) {
        return graph_.make(Operator::fixed_gradient, a, axis + 4 * static_cast<int>(fixed));
    };
    const std::map<int, Expression>& values = values_.at(field);
    Expression offset = graph_.constant(0);
    if (graph_.is_masked()) {
        for (const auto& [wall, value] : values) {
            for (const int side : {2 * axis, 2 * axis + 1}) {
                const Expression distance =
                    (side % 2 == 0 ? -1 : 1) * graph_.find(Kind::reach, side) * graph_.spacing(axis);
                offset = offset +
                         graph_.make(
                             Operator::at_edge,
                             meets(graph_, wall, side).with(Op::when, on_wall(value, side) / distance), side);
            }
        }
    } else {
        // The field is a straight line through its values, plus a part that is 0 on those walls.
        const auto at = [&](int side) { return on_wall(values.at(side), side); };
        const Expression first = at(fixed == high_end ? 2 * axis + 1 : 2 * axis);
        const Expression rise =
            (1 / points_along(graph_, axis)) * (at(fixed == low_end ? 2 * axis : 2 * axis + 1) - first);
        offset = rise / graph_.spacing(axis) -
                 fixed_gradient(first + rise * (0.5 + graph_.find(Kind::index, axis)));
    }
    return fixed_gradient(field) + graph_.make(Operator::offset, offset, axis);
}

Expression Walls::gradient(Expression a, int axis) {
    if (!has_wall_value(a, axis)) return graph_.make(Operator::gradient, a, axis);
    Expression slope = partial_derivative(a, graph_.find(Kind::index, axis)) / graph_.spacing(axis);
    for (const Expression atom : atoms_of(a)) {
        if (!graph_.is(atom, Kind::index)) slope = slope + partial_derivative(a, atom) * slope_of(atom, axis);
    }
    return slope;
}

Expression Walls::derivative(Expression a, int axis) {
    if (has_exact_slope(a))
        return partial_derivative(a, graph_.find(Kind::index, axis)) / graph_.spacing(axis);
    return graph_.is_even(a, axis) && open_ends(a, axis, {}) == 0 ? gradient(a, axis) : divergence(a, axis);
}

unsigned Walls::open_ends(Expression flux, int axis, Expression field) {
    unsigned open = 0;
    for (const Expression atom : atoms_of(flux)) {
        if (!is_operator(atom, Operator::fixed_gradient) || axis_of(atom) != axis) continue;
        if (!field || atom.a() == field || is_operator(atom.a(), Operator::held)) open |= ends_of(atom);
    }
    return open;
}

Expression Walls::divergence(Expression flux, int axis) {
    if (const unsigned open = open_ends(flux, axis, owner); open != 0)
        return graph_.make(Operator::open_divergence, flux, axis + 4 * static_cast<int>(open));
    // Where no flux crosses, all its parts bend to the wall in the same way, so that their errors cancel.
    const Expression closed = rewrite(
        flux,
        [&](Expression node, Expression a, Expression b) {
            if (is_operator(node, Operator::offset) && axis_of(node) == axis) return graph_.constant(0);
            const bool is_slope = is_operator(node, Operator::fixed_gradient) && axis_of(node) == axis;
            return is_slope ? graph_.make(Operator::gradient, node.a(), axis) : graph_.rebuilt(node, a, b);
        },
        is_atom);
    return graph_.make(Operator::divergence, closed, axis);
}

Expression Walls::laplacian(Expression a) {
    const auto is_open = [&](int axis) {
        return has_wall_value(a, axis) && open_ends(gradient(a, axis), axis, owner) != 0;
    };
    if (std::ranges::none_of(std::array{0, 1, 2}, is_open)) return graph_.laplacian(a);
    Expression sum = graph_.constant(0);
    for (int axis = 0; axis < graph_.grid().axes; ++axis) sum = sum + derivative(derivative(a, axis), axis);
    return sum;
}

}  // namespace spinodal

#include "engine/compiler/lowering/finite_volumes.hpp"

#include <bit>
#include <map>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/layers.hpp"
#include "engine/model/physics/wall_terms.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

bool is_gradient(Expression node) {
    return is_operator(node, Operator::gradient) || is_operator(node, Operator::full_gradient);
}

/// An expression at the cells, and at the faces along each axis.
struct Placed {
    Expression cell;
    std::array<Expression, 3> face;
    unsigned own_faces = 0;  ///< The axes on whose faces some part of it lives, as bits.
    std::array<Expression, 6> edge =
        {};  ///< On the closed face of each side, where a fixed value gives it one.
};

class FiniteVolumes {
public:
    explicit FiniteVolumes(OperatorGraph& graph) : graph_(graph), axes_(graph.grid().axes) {}

    Expression lower(Expression root) {
        placed_[{}] = {};
        for (const Expression node : nodes_under({root}))
            placed_[node] = is_operator(node) ? of_operator(node) : of_pointwise(node);
        return placed_[root].cell;
    }

private:
    Expression beside(Expression a, int axis, int side) {
        return graph_.make(Operator::neighbour, a, 2 * axis + side);
    }
    Expression through(Expression face, int axis, int side) {
        return graph_.find(Kind::open, 2 * axis + side)
            .with(Op::when, side == 1 ? face : beside(face, axis, 0));
    }

    Placed on_cells(Expression a) {
        Placed found{a, {}};
        for (int axis = 0; axis < axes_; ++axis)
            found.face.at(axis) = graph_.depends(a, on_cell) ? 0.5 * (a + beside(a, axis, 1)) : a;
        return found;
    }

    Placed on_faces(Expression a, int axis) {
        Placed found = on_cells(0.5 * (through(a, axis, 1) + through(a, axis, 0)));
        found.face.at(axis) = a;
        found.own_faces = 1U << axis;
        return found;
    }

    /// Adds the values on the two closed faces along an axis, each of which has that share in the cell's.
    Placed with_edges(const Placed& inner, int axis, const std::array<Expression, 2>& edges,
                      bool weighs_by_reach) {
        Expression cell = inner.cell;
        for (const int side : {0, 1})
            cell = cell + (weighs_by_reach ? graph_.find(Kind::reach, 2 * axis + side) * edges.at(side)
                                           : 0.5 * edges.at(side));
        Placed found = on_cells(cell);
        found.face.at(axis) = inner.face.at(axis);
        found.own_faces = inner.own_faces;
        for (const int side : {0, 1}) found.edge.at(2 * axis + side) = edges.at(side);
        return found;
    }

    /// 1 where the face on that side lies on one of the derivative's ends.
    Expression is_fixed(Expression derivative, int side) {
        const int number = 2 * axis_of(derivative) + side;
        const auto on = [&](int wall, unsigned end) {
            return (ends_of(derivative) & end) != 0 ? meets(graph_, wall, number) : graph_.constant(0);
        };
        return on(number, 1U << side) + on(Wall::mask, mask_end);
    }

    Placed of_fixed_value(Expression node, const Placed& operand) {
        const int axis = axis_of(node);
        const Expression a = operand.cell;
        const Expression per_length = 1 / graph_.spacing(axis);
        if (kind_of(node) == Operator::fixed_gradient) {
            const auto rise = [&](int side) {
                return is_fixed(node, side) * a * per_length / graph_.find(Kind::reach, 2 * axis + side);
            };
            return with_edges(on_faces((beside(a, axis, 1) - a) * per_length, axis), axis,
                              {rise(0), -rise(1)}, false);
        }
        const auto flux = [&](int side) {
            const Expression edge = operand.edge.at(2 * axis + side);
            return through(operand.face.at(axis), axis, side) + is_fixed(node, side) * (edge ? edge : a);
        };
        return on_cells((flux(1) - flux(0)) * per_length);
    }

    /// The mean, over the moved fields of the two cells, of the coefficient's layers in series.
    Expression face_value(Expression coefficient, int axis) {
        const std::optional<std::vector<Expression>> moved = moved_atoms(coefficient);
        if (!moved) return placed_[coefficient].face.at(axis);
        const auto with_fields_from = [&](int side) {
            return rewrite(
                coefficient,
                [&](Expression node, Expression a, Expression b) {
                    if (a) return graph_.rebuilt(node, a, b);
                    const Expression own = placed_[node].cell;
                    return std::ranges::count(*moved, node) > 0 ? beside(own, axis, side) : own;
                },
                is_atom);
        };
        const Expression own = placed_[coefficient].cell;
        return 0.5 * (in_series(own, beside(with_fields_from(0), axis, 1)) +
                      in_series(with_fields_from(1), beside(own, axis, 1)));
    }

    /// A cell has the mean of the fluxes through its faces. On a closed face, the cell is the only layer.
    Placed of_coefficient(Expression node) {
        const int axis = detail_of(node);
        const Expression value = face_value(node.a(), axis);
        if (!node.b()) return on_faces(value, axis);
        const Expression own = placed_[node.a()].cell;
        const Placed& slope = placed_[node.b()];
        const Expression flux = value * slope.face.at(axis);
        const Expression from_edges = slope.cell - on_faces(slope.face.at(axis), axis).cell;
        Placed found = on_cells(on_faces(flux, axis).cell + own * from_edges);
        found.face.at(axis) = flux;
        found.own_faces = 1U << axis;
        for (std::size_t side = 0; side < found.edge.size(); ++side) {
            if (slope.edge.at(side)) found.edge.at(side) = own * slope.edge.at(side);
        }
        return found;
    }

    Placed of_operator(Expression node) {
        const Placed& operand = placed_[node.a()];
        const Expression a = operand.cell;
        const int axis = detail_of(node);
        const Expression zero = graph_.constant(0);
        switch (kind_of(node)) {
        case Operator::fixed_gradient:
        case Operator::open_divergence: return of_fixed_value(node, operand);
        case Operator::at_edge:
            return with_edges(on_faces(zero, axis / 2), axis / 2,
                              {axis % 2 == 0 ? a : zero, axis % 2 == 1 ? a : zero}, false);
        case Operator::offset:
        case Operator::held: return operand;
        case Operator::from_faces: return on_faces(a, axis);
        case Operator::to_faces: return on_cells(through(operand.face.at(axis), axis, 1));
        case Operator::neighbour:
        case Operator::pair:
        case Operator::solve:
        case Operator::part: return on_cells(graph_.rebuilt(node, a, placed_[node.b()].cell));
        default: break;
        }
        if (is_gradient(node)) return on_faces((beside(a, axis, 1) - a) * (1 / graph_.spacing(axis)), axis);
        if (is_derivative(node)) {
            const Expression flux = operand.face.at(axis);
            return on_cells((through(flux, axis, 1) - through(flux, axis, 0)) * (1 / graph_.spacing(axis)));
        }
        if (kind_of(node) == Operator::on_faces) return of_coefficient(node);
        if (is_reduction(node)) return on_cells(graph_.rebuilt(node, a));
        Expression sum = graph_.constant(0);
        for (int each = 0; each < axes_; ++each)
            sum = sum + ((beside(a, each, 1) - a) + (beside(a, each, 0) - a)) *
                            graph_.spacing(each).with(Op::power, -2);
        return on_cells(sum);
    }

    Placed of_pointwise(Expression node) {
        // Noise is as new on a face as in a cell.
        if (!node.a())
            return graph_.depends(node, on_noise) ? Placed{node, {node, node, node}, 7} : on_cells(node);
        const Placed& a = placed_[node.a()];
        const Placed& b = placed_[node.b()];
        // The square of a slope is taken on the faces, where a checkerboard has one.
        if (node.node().op == Op::multiply && is_gradient(node.a()) && is_gradient(node.b()) &&
            a.own_faces == b.own_faces) {
            const int axis = detail_of(node.a());
            return on_faces(a.face.at(axis) * b.face.at(axis), axis);
        }
        if (const int axis = std::countr_zero(a.own_faces);
            node.node().op == Op::multiply && node.a() == node.b() && std::has_single_bit(a.own_faces) &&
            a.edge.at(2 * axis + 1)) {
            const auto square = [&](int side) { return a.edge.at(2 * axis + side).with(Op::power, 2); };
            return with_edges(on_faces(a.face.at(axis) * a.face.at(axis), axis), axis, {square(0), square(1)},
                              true);
        }
        Placed found = on_cells(graph_.rebuilt(node, a.cell, b.cell));
        for (std::size_t side = 0; side < found.edge.size(); ++side) {
            const auto at_edge = [&](const Placed& part) {
                return part.edge.at(side) ? part.edge.at(side) : part.cell;
            };
            if (a.edge.at(side) || b.edge.at(side))
                found.edge.at(side) = graph_.rebuilt(node, at_edge(a), at_edge(b));
        }
        found.own_faces = a.own_faces | b.own_faces;
        for (int axis = 0; axis < axes_; ++axis) {
            if ((found.own_faces >> axis & 1) != 0)
                found.face.at(axis) = graph_.rebuilt(node, a.face.at(axis), b.face.at(axis));
        }
        return found;
    }

    OperatorGraph& graph_;
    int axes_;
    std::map<Expression, Placed> placed_;
};

}  // namespace

Expression to_finite_volumes(Expression root) {
    return FiniteVolumes(graph_of(root)).lower(with_layered_fluxes(root));
}

Expression finite_volume_symbol(Expression symbol) {
    OperatorGraph& graph = graph_of(symbol);
    std::map<Expression, Expression> seen;
    Expression square = graph.constant(0);
    for (int axis = 0; axis < graph.grid().axes; ++axis) {
        const Expression k = graph.find(Kind::wavenumber, axis);
        seen[k] = 2 / graph.spacing(axis) * (0.5 * graph.spacing(axis) * k).with(Op::sin);
        square = square + seen[k] * seen[k];
    }
    seen[graph.find(Kind::wavenumber_squared)] = square;
    return substituted(symbol,
                       [&](Expression node) { return seen.contains(node) ? seen[node] : Expression(); });
}

}  // namespace spinodal

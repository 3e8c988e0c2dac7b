#include "engine/compiler/lowering/finite_volumes.hpp"

#include <bit>
#include <map>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/differences.hpp"
#include "engine/compiler/lowering/discretisation.hpp"
#include "engine/compiler/lowering/layers.hpp"
#include "engine/compiler/lowering/multigrid_stencil.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

bool is_gradient(Expression node) {
    return is_operator(node, Operator::gradient) || is_operator(node, Operator::full_gradient);
}

bool is_spectral_part(Expression node) {
    return is_operator(node, Operator::held) && (detail_of(node) & stays_spectral) != 0;
}

/// Whether it stands for its operand.
bool is_transparent(Expression node) {
    return is_operator(node, Operator::offset) ||
           (is_operator(node, Operator::held) && !is_spectral_part(node));
}

/// Whether it is a derivative of a value that is fixed on the edge of a mask, or holds one.
bool is_fixed_at_edge(Expression root) {
    return root && std::ranges::any_of(atoms_of(root), [](Expression atom) {
               return (is_operator(atom, Operator::fixed_gradient) ||
                       is_operator(atom, Operator::open_divergence)) &&
                      (ends_of(atom) & mask_end) != 0;
           });
}

Differences suited_to(Expression root, const Differences& differences) {
    return is_fixed_at_edge(root) ? differences.uncut() : differences;
}

/// An expression in the cells.
struct Placed {
    Expression cell;
    unsigned own_faces = 0;  ///< The axes on whose faces some part of it lives, as bits.
    /// On the closed face of each side, where a fixed value gives it one.
    std::array<Expression, 6> edge = {};
};

class FiniteVolumes {
public:
    FiniteVolumes(OperatorGraph& graph, int order) : graph_(graph), full_(graph, order), second_(graph, 2) {}

    /// Those nodes for which `is_done` holds have been placed already.
    Expression lower(Expression root, const NodeTest& is_done = {}) {
        placed_[{}] = {};
        for (const Expression node : nodes_under({root}, is_done)) {
            if (!is_done || !is_done(node))
                placed_[node] = is_operator(node) ? of_operator(node) : of_pointwise(node);
        }
        return placed_[root].cell;
    }

    /// After lower(). It changes the squares that are terms of the density, with any coefficient.
    Expression with_squares_on_faces(Expression density) {
        const auto ends_sum = [&](Expression node) {
            const Op op = node.node().op;
            const auto has_slopes = [&](Expression part) { return placed_[part].own_faces != 0; };
            const bool scales = op == Op::multiply && has_slopes(node.a()) != has_slopes(node.b());
            return !has_slopes(node) || !(scales || op == Op::add || op == Op::subtract || op == Op::negate);
        };
        return rewrite(
            density,
            [&](Expression node, Expression a, Expression b) {
                if (a) return graph_.rebuilt(node, a, b);
                return is_square_of_slope(node) ? square_from_faces(node).cell : placed_[node].cell;
            },
            ends_sum);
    }

private:
    /// The value of a node on the faces along an axis.
    Expression face(Expression root, int axis, const Differences& differences) {
        std::map<Expression, Expression>& known = faces_[{axis, differences.order()}];
        const auto is_whole = [&](Expression node) {
            return known.contains(node) || is_atom(node) || !graph_.depends(node, on_cell) ||
                   (differences.order() == 2 && (placed_[node].own_faces >> axis & 1) == 0);
        };
        return rewrite(
            root,
            [&](Expression node, Expression a, Expression b) {
                if (known.contains(node)) return known[node];
                return known[node] = a ? graph_.rebuilt(node, a, b) : whole_on_faces(node, axis, differences);
            },
            is_whole);
    }

    Expression whole_on_faces(Expression node, int axis, const Differences& differences) {
        if (is_transparent(node)) return face(node.a(), axis, differences);
        if (graph_.is(node, Kind::index) && differences.order() > 2)
            return graph_.symbol_at(node)->index == axis ? 0.5 + node : node;
        if ((placed_[node].own_faces >> axis & 1) == 0)
            return differences.mean_on_faces(placed_[node].cell, axis);
        // Noise is as new on a face as in a cell, and weaker where either is larger.
        if (!is_operator(node))
            return graph_.is_weighted()
                       ? node /
                             (graph_.cut_face(2 * axis + 1) * graph_.radial_face(2 * axis + 1)).with(Op::sqrt)
                       : node;
        const Expression a = placed_[node.a()].cell;
        switch (kind_of(node)) {
        case Operator::at_edge: return graph_.constant(0);
        case Operator::from_faces: return a;
        case Operator::on_faces: {
            const Expression value = coefficient_on_faces(node.a(), axis);
            return node.b() ? value * face(node.b(), axis, second_) : value;
        }
        default: return differences.slope_on_faces(a, axis);
        }
    }

    /// The mean, over the moved fields of the two cells, of the coefficient's layers in series.
    Expression coefficient_on_faces(Expression coefficient, int axis) {
        const std::optional<std::vector<Expression>> moved = moved_atoms(coefficient);
        if (!moved) return face(coefficient, axis, full_);
        const auto beside = [&](Expression a, int side) { return full_.neighbour(a, 2 * axis + side); };
        const auto with_fields_from = [&](int side) {
            return rewrite(
                coefficient,
                [&](Expression node, Expression a, Expression b) {
                    if (a) return graph_.rebuilt(node, a, b);
                    const Expression own = placed_[node].cell;
                    return std::ranges::count(*moved, node) > 0 ? beside(own, side) : own;
                },
                is_atom);
        };
        const Expression own = placed_[coefficient].cell;
        return 0.5 * (in_series(own, beside(with_fields_from(0), 1)) +
                      in_series(with_fields_from(1), beside(own, 1)));
    }

    /// Those that take the divergence of a flux.
    const Differences& differences_for(Expression flux) const {
        const auto is_layered = [](Expression atom) {
            return is_operator(atom, Operator::on_faces) && moved_atoms(atom.a());
        };
        return full_.order() > 2 && std::ranges::any_of(atoms_of(flux), is_layered) ? second_ : full_;
    }

    /// Adds the values on the two closed faces along an axis, each of which has that share in the cell's.
    Placed with_edges(Expression inner, int axis, const std::array<Expression, 2>& edges,
                      bool weighs_by_reach) {
        Placed found{inner, 1U << axis};
        for (const int side : {0, 1}) {
            found.cell = found.cell + (weighs_by_reach ? graph_.reach(2 * axis + side) * edges.at(side)
                                                       : 0.5 * edges.at(side));
            found.edge.at(2 * axis + side) = edges.at(side);
        }
        return found;
    }

    /// 1 where the face on that side lies on one of the derivative's ends.
    Expression is_fixed(Expression derivative, int side) {
        const int number = 2 * axis_of(derivative) + side;
        const auto on = [&](int wall, unsigned end) {
            return (ends_of(derivative) & end) != 0 ? meets(graph_, wall, number) : graph_.constant(0);
        };
        const Expression share =
            derivative.b() ? placed_[items_of(derivative.b(), 2)[side]].cell : graph_.constant(1);
        return share * (on(number, 1U << side) + on(Wall::mask, mask_end));
    }

    Placed of_fixed_value(Expression node) {
        const int axis = axis_of(node);
        const Placed& operand = placed_[node.a()];
        const Expression per_length = graph_.per_spacing(axis);
        if (kind_of(node) == Operator::fixed_gradient) {
            const auto rise = [&](int side) {
                return is_fixed(node, side) * operand.cell * per_length / graph_.reach(2 * axis + side);
            };
            return with_edges(suited_to(node, full_).slope_in_cells(operand.cell, axis), axis,
                              {rise(0), -rise(1)}, false);
        }
        const auto outflow = [&](int side) {
            const Expression edge = operand.edge.at(2 * axis + side);
            return graph_.radial_ratio(2 * axis + side) * is_fixed(node, side) * (edge ? edge : operand.cell);
        };
        // On a wall of the box, a cut cell's face is as large as the cell.
        const Expression per_volume =
            is_fixed_at_edge(node) ? graph_.per_cut_cell() * per_length : per_length;
        return {suited_to(node, differences_for(node.a())).divergence(face(node.a(), axis, full_), axis) +
                (outflow(1) - outflow(0)) * per_volume};
    }

    /// A cell has the mean of the fluxes through its faces. On a closed face, the cell is the only layer.
    Placed of_coefficient(Expression node) {
        const int axis = detail_of(node);
        placed_[node].own_faces = 1U << axis;
        Placed found{suited_to(node.b(), second_).mean_in_cells(face(node, axis, full_), axis), 1U << axis};
        for (std::size_t side = 0; side < found.edge.size(); ++side) {
            const Expression slope = placed_[node.b()].edge.at(side);
            if (!slope) continue;
            found.edge.at(side) = placed_[node.a()].cell * slope;
            found.cell = found.cell + 0.5 * found.edge.at(side);
        }
        return found;
    }

    /// Its own derivatives stay as they are. What it takes from the rest of the equations is lowered.
    Expression spectral_part(Expression node) {
        const auto is_foreign = [](Expression part) {
            if (!is_operator(part) || is_multiplier(part) || is_reduction(part) || is_spectral_part(part))
                return false;
            return kind_of(part) != Operator::pair && kind_of(part) != Operator::solve &&
                   kind_of(part) != Operator::part;
        };
        return to_spectral(rewrite(
            node.a(),
            [&](Expression part, Expression a, Expression b) {
                return is_foreign(part) ? placed_[part].cell : graph_.rebuilt(part, a, b);
            },
            is_foreign));
    }

    /// Its operators are taken to the second order, with the coefficients that they have anyway. Their rows
    /// are multiplied by the weights of the cells, which makes them symmetric.
    Expression multigrid_of(Expression node) {
        const LinearProblem& problem = graph_.problems[detail_of(node)];
        const std::size_t count = problem.trials.size();
        const std::vector<Expression> items = items_of(node.a(), 2 * count);
        FiniteVolumes second(graph_, 2);
        second.placed_ = placed_;
        std::vector<Expression> rows;
        for (std::size_t i = 0; i < count; ++i) {
            const Expression product =
                second.lower(items[2 * i], [&](Expression part) { return !graph_.depends(part, on_trial); });
            const std::vector<Expression> own = multigrid_stencil(
                product / graph_.per_weight(), placed_[items[2 * i + 1]].cell * graph_.per_weight(),
                problem.matrix != LinearProblem::Matrix::general);
            rows.resize(count * own.size());
            for (std::size_t row = 0; row < own.size(); ++row) rows[row * count + i] = own[row];
        }
        return graph_.rebuilt(node, graph_.list(rows));
    }

    Placed of_operator(Expression node) {
        if (is_transparent(node)) return placed_[node.a()];
        const Expression a = placed_[node.a()].cell;
        const int axis = detail_of(node);
        const Expression zero = graph_.constant(0);
        if (is_gradient(node)) return {full_.slope_in_cells(a, axis), 1U << axis};
        if (is_derivative(node))
            return {differences_for(node.a()).divergence(face(node.a(), axis, full_), axis)};
        switch (kind_of(node)) {
        case Operator::fixed_gradient:
        case Operator::open_divergence: return of_fixed_value(node);
        case Operator::at_edge:
            return with_edges(zero, axis / 2, {axis % 2 == 0 ? a : zero, axis % 2 == 1 ? a : zero}, false);
        case Operator::on_faces: return of_coefficient(node);
        case Operator::from_faces: return {full_.mean_in_cells(a, axis), 1U << axis};
        case Operator::to_faces: return {full_.on_open_faces(face(node.a(), axis, full_), axis)};
        case Operator::neighbour: return {full_.neighbour(a, detail_of(node))};
        case Operator::held: return {spectral_part(node)};
        case Operator::multigrid: return {multigrid_of(node)};
        case Operator::laplacian: {
            Expression sum = zero;
            for (int each = 0; each < graph_.grid().axes; ++each)
                sum = sum + full_.second_derivative(a, each);
            return {sum};
        }
        default: return {graph_.rebuilt(node, a, placed_[node.b()].cell)};
        }
    }

    bool is_square_of_slope(Expression node) {
        if (node.node().op != Op::multiply) return false;
        const Placed& a = placed_[node.a()];
        if (!std::has_single_bit(a.own_faces) || a.own_faces != placed_[node.b()].own_faces) return false;
        return (is_gradient(node.a()) && is_gradient(node.b())) ||
               (node.a() == node.b() && a.edge.at(2 * std::countr_zero(a.own_faces) + 1));
    }

    /// Such a square from the faces, where a checkerboard has one.
    Placed square_from_faces(Expression node) {
        const Placed& slope = placed_[node.a()];
        const int axis = std::countr_zero(slope.own_faces);
        const Expression inner =
            suited_to(node, full_)
                .share_in_cells(face(node.a(), axis, full_) * face(node.b(), axis, full_), axis);
        if (!slope.edge.at(2 * axis + 1)) return {inner, slope.own_faces};
        const auto square = [&](int side) { return slope.edge.at(2 * axis + side).with(Op::power, 2); };
        return with_edges(inner, axis, {square(0), square(1)}, true);
    }

    Placed of_pointwise(Expression node) {
        if (!node.a())
            return graph_.depends(node, on_noise) ? Placed{node * graph_.per_weight().with(Op::sqrt), 7U}
                                                  : Placed{node};
        // A mean of higher order may be negative.
        if (full_.order() == 2 && is_square_of_slope(node)) return square_from_faces(node);
        const Placed& a = placed_[node.a()];
        const Placed& b = placed_[node.b()];
        Placed found{graph_.rebuilt(node, a.cell, b.cell), a.own_faces | b.own_faces};
        for (std::size_t side = 0; side < found.edge.size(); ++side) {
            const auto at_edge = [&](const Placed& part) {
                return part.edge.at(side) ? part.edge.at(side) : part.cell;
            };
            if (a.edge.at(side) || b.edge.at(side))
                found.edge.at(side) = graph_.rebuilt(node, at_edge(a), at_edge(b));
        }
        return found;
    }

    OperatorGraph& graph_;
    Differences full_;    ///< Of the graph's order,
    Differences second_;  ///< and of the second.
    std::map<Expression, Placed> placed_;
    std::map<std::pair<int, int>, std::map<Expression, Expression>> faces_;  ///< By the axis and the order.
};

}  // namespace

Expression to_finite_volumes(Expression root, bool is_density) {
    root = with_layered_fluxes(root);
    FiniteVolumes volumes(graph_of(root), graph_of(root).order());
    const Expression lowered = volumes.lower(root);
    return is_density ? volumes.with_squares_on_faces(root) : lowered;
}

Expression meets(OperatorGraph& graph, int wall, int side) {
    const int axis = side / 2;
    const Expression index = graph.find(Kind::index, axis);
    const Expression is_last =
        (side % 2 == 0 ? 0.5 - index : (1.5 - static_cast<double>(graph.grid().size.at(axis))) + index)
            .with(Op::step);
    const Expression on_box = graph.grid().wall.at(axis) ? is_last : graph.constant(0);
    if (wall == Wall::mask) return (1 - graph.open(side)) * (1 - on_box);
    return wall == side ? on_box : graph.constant(0);
}

}  // namespace spinodal

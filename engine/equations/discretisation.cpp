#include "engine/equations/discretisation.hpp"

#include "engine/equations/calculus.hpp"
#include "engine/formula/differentiation.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

bool is_plain_derivative(Expression node) {
    return is_operator(node, Operator::gradient) || is_operator(node, Operator::divergence);
}

bool is_gradient(Expression node) {
    return is_operator(node, Operator::gradient) || is_operator(node, Operator::full_gradient);
}

/// An expression at the cells, and at the faces along each axis.
struct Placed {
    Expression cell;
    std::array<Expression, 3> face;
    unsigned own_faces = 0;  ///< The axes on whose faces some part of it lives, as bits.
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

    Placed of_operator(Expression node) {
        const Placed& operand = placed_[node.a()];
        const Expression a = operand.cell;
        const int axis = detail_of(node);
        if (is_gradient(node)) return on_faces((beside(a, axis, 1) - a) * (1 / graph_.spacing(axis)), axis);
        if (is_derivative(node)) {
            const Expression flux = operand.face.at(axis);
            return on_cells((through(flux, axis, 1) - through(flux, axis, 0)) * (1 / graph_.spacing(axis)));
        }
        if (kind_of(node) == Operator::on_faces) return on_faces(on_cells(a).face.at(axis), axis);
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
        Placed found = on_cells(graph_.rebuilt(node, a.cell, b.cell));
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

Expression discretised(Expression root) {
    return graph_of(root).is_masked() ? to_finite_volumes(root) : with_nyquist_damping(root);
}

Expression with_nyquist_damping(Expression root) {
    OperatorGraph& graph = graph_of(root);
    return rewrite(root, [&](Expression node, Expression flux, Expression b) {
        Expression result = graph.rebuilt(node, flux, b);
        const int axis = is_plain_derivative(node) ? detail_of(node) : -1;
        if (axis < 0 || graph.grid().wall.at(axis) || graph.grid().size.at(axis) % 2 == 1) return result;
        const Expression k = graph.find(Kind::wavenumber, axis) * graph.find(Kind::nyquist, axis);
        for (const Expression slope : atoms_of(flux)) {
            if (!is_plain_derivative(slope) || detail_of(slope) != axis) continue;
            const Expression coefficient = partial_derivative(flux, slope);
            if (!graph.depends(coefficient, on_cell) || graph.depends(coefficient, on_noise)) continue;
            result = result - graph.make(Operator::typical, coefficient.with(Op::finite)) *
                                  graph.filter(slope.a(), k * k);
        }
        return result;
    });
}

Expression to_finite_volumes(Expression root) {
    return FiniteVolumes(graph_of(root)).lower(root);
}

}  // namespace spinodal

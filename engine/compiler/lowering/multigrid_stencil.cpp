#include "engine/compiler/lowering/multigrid_stencil.hpp"

#include "engine/compiler/lowering/differences.hpp"

namespace spinodal {
namespace {

using Offset = std::array<int, 3>;
/// Of each cell that an expression reads its trial in.
using Weights = std::map<Offset, Expression>;

bool lacks_trial(Expression node) {
    return !graph_of(node).depends(node, on_trial);
}

/// A pointwise node is linear, so its weight is the node with the weights of its operands in their place.
Weights weights_of(Expression product) {
    OperatorGraph& graph = graph_of(product);
    std::map<Expression, Weights> found;
    for (const Expression node : nodes_under({product}, lacks_trial)) {
        if (lacks_trial(node)) continue;
        Weights& own = found[node];
        if (!node.a()) {
            own[{}] = graph.constant(1);
        } else if (is_operator(node, Operator::shift)) {
            const Shift shift = Shift::of(detail_of(node));
            for (const auto& [from, weight] : found[node.a()]) {
                Offset offset = from;
                offset.at(shift.axis) += shift.cells;
                own[offset] = graph.rebuilt(node, weight);
            }
        } else {
            const auto part = [&](Expression operand, const Offset& offset) {
                if (!operand || lacks_trial(operand)) return operand;
                return found[operand].contains(offset) ? found[operand][offset] : graph.constant(0);
            };
            for (const Expression operand : {node.a(), node.b()}) {
                for (const auto& [offset, ignored] : found[operand])
                    own[offset] = graph.rebuilt(node, part(node.a(), offset), part(node.b(), offset));
            }
        }
    }
    return found[product];
}

}  // namespace

std::vector<Expression> multigrid_stencil(Expression product, Expression added, bool is_symmetric) {
    OperatorGraph& graph = graph_of(product);
    const Weights weights = weights_of(product);
    const auto size = [](Expression a) { return a.with(Op::finite).with(Op::abs); };
    const auto weight = [&](int side) {
        Offset offset{};
        offset.at(side / 2) = side % 2 == 0 ? -1 : 1;
        return weights.contains(offset) && graph.grid().size.at(side / 2) > 1 ? size(weights.at(offset))
                                                                              : graph.constant(0);
    };
    const auto link = [&](int side) {
        const Expression back = Differences(graph, 2).neighbour(weight(side ^ 1), side);
        return graph.open(side).with(Op::when, is_symmetric ? weight(side) : 0.5 * (weight(side) + back));
    };
    std::vector<Expression> rows(graph.grid().axes);
    for (int axis = 0; Expression & row : rows) row = link(2 * axis++ + 1);
    const Expression of_constant = rewrite(
        product,
        [&](Expression node, Expression a, Expression b) {
            return a ? graph.rebuilt(node, a, b) : lacks_trial(node) ? node : graph.constant(1);
        },
        lacks_trial);
    rows.insert(rows.end(), {size(of_constant), added, link(2 * graph.grid().axes - 2)});
    return rows;
}

bool suits_multigrid(Expression product) {
    constexpr int too_many = 3;
    std::map<Expression, int> orders;
    for (const Expression node : nodes_under({product}, lacks_trial)) {
        if (lacks_trial(node)) continue;
        const auto reach = is_operator(node) ? traits_of(kind_of(node)).reach : OperatorTraits::Reach::cell;
        const bool is_slope = is_derivative(node) || is_operator(node, Operator::fixed_gradient) ||
                              is_operator(node, Operator::open_divergence);
        const int own = reach == OperatorTraits::Reach::box      ? too_many
                        : is_operator(node, Operator::laplacian) ? 2
                        : is_slope                               ? 1
                                                                 : 0;
        const int operands = std::max(orders[node.a()], orders[node.b()]);
        orders[node] = own + operands;
    }
    return orders[product] == 2;
}

}  // namespace spinodal

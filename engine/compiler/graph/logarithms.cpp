#include "engine/compiler/graph/logarithms.hpp"

#include <algorithm>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

bool is_pointwise_in_fields(Expression node) {
    const OperatorGraph& graph = graph_of(node);
    return graph.depends(node, on_fields) &&
           !graph.depends(node, on_operators | on_means | on_noise | on_held);
}

/// Whether it is a product with a factor that the fields may switch off.
bool is_branch(Expression node) {
    const Op op = node.node().op;
    if (op != Op::when && op != Op::guarded_multiply) return false;
    const auto is_switch = [](Expression part) {
        const Op own = part.node().op;
        return (own == Op::step || own == Op::max || own == Op::min) &&
               graph_of(part).depends(part, on_fields);
    };
    return std::ranges::any_of(nodes_under({op == Op::when ? node.a() : node}), is_switch);
}

}  // namespace

void Logarithms::declare_symbols(OperatorGraph& graph) {
    if (floor >= 0) return;
    floor = graph.declare_value("floor", 1e-150).node().symbol;
    slack = graph.declare_value("slack", 0).node().symbol;
    for (int i = 0; i < graph.field_count(); ++i)
        extents.push_back(graph.declare_value("max|" + graph.symbols()[i].name + '|', 1).node().symbol);
}

Expression Logarithms::scale_of(Expression argument) const {
    OperatorGraph& graph = graph_of(argument);
    Expression scale = graph.constant(0);
    for (const Expression atom : atoms_of(argument)) {
        if (graph.is(atom, Symbol::Kind::field))
            scale = scale + (partial_derivative(argument, atom) * atom).with(Op::abs);
    }
    return substituted(scale, [&](Expression node) {
        return graph.is(node, Symbol::Kind::field) ? graph.symbol(extents[node.node().symbol]) : Expression();
    });
}

Expression Logarithms::extended(Expression root) {
    OperatorGraph& graph = graph_of(root);
    const auto is_done = [&](Expression node) {
        return is_branch(node) || (floor >= 0 && node.node().op == Op::max && is_margin(node.a() - node.b()));
    };
    return rewrite(
        root,
        [&](Expression node, Expression x, Expression b) {
            if (node.node().op != Op::log || !is_pointwise_in_fields(x) || is_done(x))
                return graph.rebuilt(node, x, b);
            declare_symbols(graph);
            if (std::ranges::count(arguments, x.number) == 0) arguments.push_back(x.number);
            const Expression lowest = graph.symbol(floor) * scale_of(x);
            // Not as x − max(x, floor), whose two large parts may be worked out apart, and then fail to
            // cancel.
            // In this order of operands, an argument that equals the floor has the slope of the tangent.
            return x.with(Op::max, lowest).with(Op::log) +
                   graph.constant(0).with(Op::min, x - lowest).with(Op::guarded_divide, lowest);
        },
        is_done);
}

Expression Logarithms::observed(Expression root) {
    OperatorGraph& graph = graph_of(root);
    return rewrite(root, [&](Expression node, Expression x, Expression b) {
        const bool is_own = node.node().op == Op::log && is_pointwise_in_fields(x) &&
                            !(floor >= 0 && holds(x, graph.symbol(floor)));
        if (!is_own) return graph.rebuilt(node, x, b);
        declare_symbols(graph);
        const Expression is_nought = (1 - x.with(Op::step)) * (x + 1e-3 * scale_of(x)).with(Op::step);
        return (is_nought.with(Op::when, graph.constant(1e-37)) + (1 - is_nought).with(Op::when, x))
            .with(Op::log);
    });
}

Expression Logarithms::least(OperatorGraph& graph) const {
    Expression found;
    for (const int argument : arguments) {
        const Expression share = graph[argument].with(Op::guarded_divide, scale_of(graph[argument]));
        found = found ? found.with(Op::min, share) : share;
    }
    return found;
}

std::vector<Expression> Logarithms::lifted(Expression target, Expression from, Expression to,
                                           const std::vector<bool>& movable) const {
    OperatorGraph& graph = graph_of(target);
    std::vector<Expression> fields(graph.field_count());
    for (int i = 0; Expression & field : fields) field = graph.field(i++);
    for (const int number : arguments) {
        const std::vector<Expression> before = fields;
        const auto now = [&](Expression formula) {
            return substituted(formula, [&](Expression node) {
                return graph.is(node, Symbol::Kind::field) ? before[node.node().symbol] : Expression();
            });
        };
        // Along the gradient of the argument, with each field in units of its extent.
        const Expression scale = scale_of(graph[number]);
        std::vector<Expression> slopes;
        Expression square = graph.constant(0);
        for (int i = 0; i < graph.field_count(); ++i) {
            const Expression slope = now(partial_derivative(graph[number], graph.field(i)));
            slopes.push_back(movable[i] ? slope * graph.symbol(extents[i]) / scale : graph.constant(0));
            square = square + slopes[i] * slopes[i];
        }
        const Expression share = now(graph[number]) / scale;
        const Expression is_low = (share - from).with(Op::step) * (1 - (share - to).with(Op::step));
        for (int i = 0; i < graph.field_count() && !square.equals(0); ++i)
            fields[i] =
                fields[i] +
                is_low.with(Op::when, (target - share) * (slopes[i] * graph.symbol(extents[i]) / square));
    }
    return fields;
}

std::pair<Expression, Expression> Logarithms::split(Expression sum) const {
    OperatorGraph& graph = graph_of(sum);
    std::pair found{graph.constant(0), graph.constant(0)};
    for (const auto& [part, factor] : linear_parts(sum, on_anything)) {
        const bool is_logarithmic = is_pointwise_in_fields(part) && !graph.depends(part, on_place) &&
                                    holds(part, graph.symbol(floor));
        Expression& own = is_logarithmic ? found.first : found.second;
        own = own + factor * part;
    }
    return found;
}

bool Logarithms::is_margin(Expression node) const {
    if (node.node().op == Op::negate) node = node.a();
    if (floor < 0 || (node.node().op != Op::subtract && node.node().op != Op::add)) return false;
    OperatorGraph& graph = graph_of(node);
    const auto is_floor = [&](Expression side) {
        return !graph.depends(side, on_fields) && holds(side, graph.symbol(floor));
    };
    return is_floor(node.a()) || is_floor(node.b());
}

}  // namespace spinodal

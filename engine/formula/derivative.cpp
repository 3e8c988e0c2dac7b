#include <functional>

#include "engine/formula/term.hpp"

namespace spinodal {
namespace {

/// A value and its derivative.
struct Dual {
    Term value;
    Term derivative;
};

/// The derivative of y = op(a, b).
Term chain_rule(Op op, Term y, const Dual& first, const Dual& second) {
    const Term a = first.value;
    const Term da = first.derivative;
    const Term b = second.value;
    const Term db = second.derivative;
    const Term one{y.graph, y.graph->constant(1)};
    const auto choose = [&](Term a_wins) { return a_wins * da + (one - a_wins) * db; };
    // Where the argument of a root stands still, so does the root, however steep it is there.
    const auto guarded = [](Term p, Term q) { return p.with(Op::guarded_multiply, q); };
    switch (op) {
    case Op::add: return da + db;
    case Op::subtract: return da - db;
    case Op::multiply: return da * b + a * db;
    case Op::divide: return (da - y * db) / b;
    case Op::guarded_multiply: return guarded(da, b) + guarded(a, db);
    case Op::guarded_divide: return (da - guarded(y, db)).with(Op::guarded_divide, b);
    case Op::power: return guarded(da * b, a.with(Op::power, b - one)) + guarded(db * y, a.with(Op::log));
    case Op::min: return choose((b - a).with(Op::step));
    case Op::max: return choose((a - b).with(Op::step));
    case Op::negate: return -da;
    case Op::sqrt: return da.with(Op::guarded_divide, y + y);
    case Op::exp: return da * y;
    case Op::log: return da / a;
    case Op::sin: return da * a.with(Op::cos);
    case Op::cos: return -(da * a.with(Op::sin));
    case Op::tan: return da * (one + y * y);
    case Op::tanh: return da * (one - y * y);
    case Op::abs: return da * (a.with(Op::step) - (-a).with(Op::step));
    case Op::step:
    case Op::constant:
    case Op::symbol: break;
    }
    return {y.graph, y.graph->constant(0)};
}

/// `derivative` gives the node for the derivative of a symbol.
Formula differentiate(const Formula& formula, const std::function<int(Graph&, int symbol)>& derivative) {
    Graph graph;
    const auto number = [&](double value) { return Term{&graph, graph.constant(value)}; };
    std::vector<Dual> duals;
    for (const Node& node : formula.nodes()) {
        if (node.op == Op::constant) {
            duals.push_back({number(node.value), number(0)});
        } else if (node.op == Op::symbol) {
            duals.push_back({{&graph, graph.symbol(node.symbol)}, {&graph, derivative(graph, node.symbol)}});
        } else {
            const Dual a = duals[node.a];
            const Dual b = node.b < 0 ? Dual{} : duals[node.b];
            const Term y = a.value.with(node.op, b.value);
            duals.push_back({y, chain_rule(node.op, y, a, b)});
        }
    }
    return graph.extract(duals.back().derivative.node);
}

}  // namespace

Formula Formula::derivative(int symbol) const {
    return differentiate(*this, [&](Graph& graph, int i) { return graph.constant(i == symbol ? 1 : 0); });
}

Formula Formula::change(int count, int first) const {
    return differentiate(
        *this, [&](Graph& graph, int i) { return i < count ? graph.symbol(first + i) : graph.constant(0); });
}

}  // namespace spinodal

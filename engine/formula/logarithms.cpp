#include <functional>

#include "engine/formula/term.hpp"

namespace spinodal {
namespace {

/// Copies a formula into the graph, with `logarithm` in place of each log that depends on a symbol below
/// `count`. Returns the result's node.
int copy_replacing_logs(const Formula& formula, int count, Graph& graph,
                        const std::function<Term(Term argument)>& logarithm) {
    std::vector<int> copies;
    std::vector<bool> depends;
    for (const Node& node : formula.nodes()) {
        depends.push_back(node.op == Op::symbol
                              ? node.symbol < count
                              : (node.a >= 0 && depends[node.a]) || (node.b >= 0 && depends[node.b]));
        if (node.op == Op::constant) {
            copies.push_back(graph.constant(node.value));
        } else if (node.op == Op::symbol) {
            copies.push_back(graph.symbol(node.symbol));
        } else if (node.op == Op::log && depends.back()) {
            copies.push_back(logarithm({&graph, copies[node.a]}).node);
        } else {
            copies.push_back(graph.apply(node.op, copies[node.a], node.b < 0 ? -1 : copies[node.b]));
        }
    }
    return copies.back();
}

}  // namespace

Formula Formula::with_extended_logs(int count, int floor) const {
    Graph graph;
    const Term least{&graph, graph.symbol(floor)};
    return graph.extract(copy_replacing_logs(*this, count, graph, [&](Term x) {
        const Term held = x.with(Op::max, least);
        return held.with(Op::log) + (x - held) / least;
    }));
}

std::optional<Formula> Formula::least_log_argument(int count) const {
    Graph graph;
    std::optional<Term> least;
    copy_replacing_logs(*this, count, graph, [&](Term x) {
        least = least ? least->with(Op::min, x) : x;
        return x.with(Op::log);
    });
    return least ? std::optional(graph.extract(least->node)) : std::nullopt;
}

}  // namespace spinodal

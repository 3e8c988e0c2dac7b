#include "engine/model/formula/formula.hpp"

#include <algorithm>

#include "engine/model/formula/differentiation.hpp"
#include "engine/model/formula/operations.hpp"

namespace spinodal {

bool Formula::uses(int symbol) const {
    return std::ranges::any_of(
        nodes_, [&](const Node& node) { return node.op == Op::symbol && node.symbol == symbol; });
}

int Formula::symbol_count() const {
    int count = 0;
    for (const Node& node : nodes_) count = std::max(count, node.symbol + 1);
    return count;
}

double Formula::operator()(std::span<const double> symbols) const {
    thread_local std::vector<double> values;  // Called once per cell, so it must not allocate.
    values.resize(nodes_.size());
    double* next = values.data();
    for (const Node& node : nodes_) {
        if (node.op == Op::constant) {
            *next++ = node.value;
        } else if (node.op == Op::symbol) {
            *next++ = symbols[node.symbol];
        } else {
            *next++ = operation(node.op).evaluate(values[node.a], node.b < 0 ? 0 : values[node.b]);
        }
    }
    return values.back();
}

Formula Formula::derivative(int symbol) const {
    Graph graph;
    const Expression copy = graph.insert(*this);
    return graph.extract(partial_derivative(copy, graph.symbol(symbol)));
}

}  // namespace spinodal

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

void Formula::evaluate(std::span<double> results, const SymbolReader& read) const {
    const std::size_t count = results.size();
    thread_local std::vector<double> columns;
    thread_local std::vector<bool> is_uniform;
    columns.resize(nodes_.size() * count);
    is_uniform.clear();
    const auto column = [&](std::size_t node) { return std::span(columns).subspan(node * count, count); };
    for (const Node& node : nodes_) {
        const std::span own = column(is_uniform.size());
        const int b = node.b < 0 ? node.a : node.b;
        std::optional<double> value;
        if (node.op == Op::constant) {
            value = node.value;
        } else if (node.op == Op::symbol) {
            value = read(node.symbol, own);
        } else if (is_uniform[node.a] && is_uniform[b]) {
            value = operation(node.op).evaluate(column(node.a)[0], column(b)[0]);
        } else {
            evaluate_all(node.op, column(node.a).data(), column(b).data(), own.data(), count);
        }
        if (value) std::ranges::fill(own, *value);
        is_uniform.push_back(value.has_value());
    }
    std::ranges::copy(column(nodes_.size() - 1), results.begin());
}

Formula Formula::derivative(int symbol) const {
    Graph graph;
    const Expression copy = graph.insert(*this);
    return graph.extract(partial_derivative(copy, graph.symbol(symbol)));
}

}  // namespace spinodal

#pragma once

#include "engine/formula/graph.hpp"

namespace spinodal {

/// A node with arithmetic operators, so that rules of calculus read as they do in a textbook.
struct Term {
    Graph* graph = nullptr;
    int node = -1;

    Term with(Op op) const { return {graph, graph->apply(op, node)}; }
    Term with(Op op, Term other) const { return {graph, graph->apply(op, node, other.node)}; }
    Term operator+(Term other) const { return with(Op::add, other); }
    Term operator-(Term other) const { return with(Op::subtract, other); }
    Term operator*(Term other) const { return with(Op::multiply, other); }
    Term operator/(Term other) const { return with(Op::divide, other); }
    Term operator-() const { return with(Op::negate); }
};

}  // namespace spinodal

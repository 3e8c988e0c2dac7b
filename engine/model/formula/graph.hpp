#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "engine/model/formula/formula.hpp"

namespace spinodal {

class Graph;

/// A node of a graph, with arithmetic operators, so that rules of calculus read as they do in a textbook.
struct Expression {
    Graph* graph = nullptr;
    int number = -1;

    /// A copy, since the graph moves its nodes as it grows.
    Node node() const;
    Expression a() const { return {graph, node().a}; }
    Expression b() const { return {graph, node().b}; }
    bool equals(double value) const { return node().op == Op::constant && node().value == value; }
    explicit operator bool() const { return number >= 0; }

    Expression with(Op op) const;
    Expression with(Op op, Expression other) const;
    Expression with(Op op, double other) const;

    bool operator==(const Expression& other) const { return number == other.number; }
    /// Operands come before their users.
    auto operator<=>(const Expression& other) const { return number <=> other.number; }
};

Expression operator-(Expression a);
Expression operator+(Expression a, Expression b);
Expression operator-(Expression a, Expression b);
Expression operator*(Expression a, Expression b);
Expression operator/(Expression a, Expression b);
Expression operator+(double a, Expression b);
Expression operator-(double a, Expression b);
Expression operator*(double a, Expression b);
Expression operator/(double a, Expression b);

/// An expression as a constant factor, if it has one, times the rest.
struct Scaled {
    explicit Scaled(Expression whole);

    Expression factor;
    Expression rest;
};

/// Builds formulas node by node. It folds constants, drops identities such as `1 * a`, turns small whole
/// powers into products, and hands back the existing node for an expression it has met before.
///
/// A factor that is switched off, as step(c) and max(c, 0) are for c < 0, makes its product 0 even where the
/// other factor is not defined.
class Graph {
public:
    Expression operator[](int number) { return {this, number}; }
    const Node& node(int number) const { return nodes_[number]; }

    Expression constant(double value) { return intern({.op = Op::constant, .value = value}); }
    Expression symbol(int number) { return intern({.op = Op::symbol, .symbol = number}); }
    Expression apply(Op op, Expression a, Expression b = {});
    /// As it is, without any simplification.
    Expression intern(const Node& node);

    /// What a pointwise result depends on, and the way back.
    Formula extract(Expression result);
    Expression insert(const Formula& formula);
    /// With those expressions in place of its symbols.
    Expression insert(const Formula& formula, std::span<const Expression> symbols);

    bool has_same_nodes(const Graph& other) const { return known_ == other.known_; }

private:
    struct Traits {
        bool is_switch = false;    ///< It is exactly 0 over whole ranges of the symbols.
        bool is_singular = false;  ///< It may be infinite or undefined for finite symbols.
    };

    Traits traits_of(const Node& added);
    Op with_needed_guard(Op op, Expression a, Expression b) const;

    std::vector<Node> nodes_;
    std::vector<Traits> traits_;
    std::map<std::tuple<Op, int, int, int, std::uint64_t>, int> known_;
};

using NodeTest = std::function<bool(Expression)>;

/// The roots and all that they depend on, operands first. It does not look beneath a leaf.
std::vector<Expression> nodes_under(const std::vector<Expression>& roots, const NodeTest& is_leaf = {});

/// Builds a new expression from the bottom up, without recursion. `rule` gets each node with what its
/// operands have become, or with none for a leaf.
using Rule = std::function<Expression(Expression node, Expression a, Expression b)>;
Expression rewrite(Expression root, const Rule& rule, const NodeTest& is_leaf = {});

/// `a` where the flag is 1, and `b` where it is 0. The other of the two need not be defined there.
inline Expression chosen(Expression flag, Expression a, Expression b) {
    return a == b ? a : flag.with(Op::when, a) + (1 - flag).with(Op::when, b);
}

}  // namespace spinodal

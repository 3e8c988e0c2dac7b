#include "engine/model/formula/graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "engine/model/formula/operations.hpp"

namespace spinodal {
namespace {

bool is_constant(Expression a) {
    return a.node().op == Op::constant;
}

bool is_negated(Expression a) {
    return a.node().op == Op::negate;
}

Expression whole_power(Expression base, int exponent) {
    if (exponent < 0) return 1 / whole_power(base, -exponent);
    if (exponent == 0) return base.graph->constant(1);
    const Expression half = whole_power(base, exponent / 2);
    return exponent % 2 == 0 ? half * half : half * half * base;
}

/// Scaling by one is exact, so such a factor may move through a product without changing a bit.
bool is_power_of_two(Expression a) {
    int exponent = 0;
    return is_constant(a) && std::frexp(a.node().value, &exponent) == 0.5 && std::abs(exponent) < 20;
}

Expression simplified_product(Op op, Expression a, Expression b) {
    if (is_constant(b)) std::swap(a, b);
    if (a.equals(0) || a.equals(1)) return a.equals(0) ? a : b;
    if (is_constant(a) && a.node().value < 0) return -(-a).with(op, b);
    if (is_negated(a)) return -a.a().with(op, b);
    if (is_negated(b)) return -a.with(op, b.a());
    const Scaled first(a);
    const Scaled second(b);
    if (is_constant(a))
        return second.factor && (is_power_of_two(a) || is_power_of_two(second.factor))
                   ? a * second.factor * second.rest
                   : Expression();
    if (first.factor && is_power_of_two(first.factor)) return first.factor * first.rest.with(op, b);
    return second.factor && is_power_of_two(second.factor) ? second.factor * a.with(op, second.rest)
                                                           : Expression();
}

Expression simplified_quotient(Op op, Expression a, Expression b) {
    if (a.equals(0)) return a;
    if (is_power_of_two(b)) return 1 / b * a;
    if (is_negated(a)) return -a.a().with(op, b);
    const Scaled above(a);
    return above.factor && is_power_of_two(above.factor) ? above.factor * above.rest.with(op, b)
                                                         : Expression();
}

Expression simplified_sum(Op op, Expression a, Expression b) {
    const Op opposite = op == Op::add ? Op::subtract : Op::add;
    if (b.equals(0)) return a;
    if (a.equals(0)) return op == Op::add ? b : -b;
    if (is_negated(b)) return a.with(opposite, b.a());
    if (is_negated(a)) return op == Op::add ? b - a.a() : -(a.a() + b);
    const Scaled first(a);
    const Scaled second(b);
    const auto count = [&](const Scaled& term) { return term.factor ? term.factor : a.graph->constant(1); };
    return first.rest == second.rest ? count(first).with(op, count(second)) * first.rest : Expression();
}

/// A simpler node with the same value, if there is one.
Expression simplified(Op op, Expression a, Expression b) {
    constexpr double longest_product = 64;
    switch (op) {
    case Op::add:
    case Op::subtract: return simplified_sum(op, a, b);
    case Op::negate: return is_negated(a) ? a.a() : Expression();
    case Op::multiply:
    case Op::guarded_multiply: return simplified_product(op, a, b);
    case Op::divide:
    case Op::guarded_divide: return simplified_quotient(op, a, b);
    case Op::when: return a.equals(0) ? a : is_constant(a) || b.equals(0) ? b : Expression();
    case Op::abs:
        // So that |a − b| and |b − a| are one node.
        if (a.node().op == Op::subtract && a.a() < a.b())
            return a.graph->intern({op, a.graph->intern({Op::subtract, a.b().number, a.a().number}).number});
        return {};
    case Op::frozen: return a.node().op == op ? a : Expression();
    case Op::power: {
        const double exponent = b.node().value;
        const bool whole = is_constant(b) && exponent == std::round(exponent);
        return whole && std::abs(exponent) <= longest_product ? whole_power(a, static_cast<int>(exponent))
                                                              : Expression();
    }
    default: return {};
    }
}

}  // namespace

Node Expression::node() const {
    return graph->node(number);
}

Scaled::Scaled(Expression whole) : rest(whole) {
    if (whole.node().op != Op::multiply) return;
    if (is_constant(whole.a())) std::tie(factor, rest) = std::pair(whole.a(), whole.b());
    if (is_constant(whole.b())) std::tie(factor, rest) = std::pair(whole.b(), whole.a());
}

Expression Expression::with(Op op) const {
    return graph->apply(op, *this);
}

Expression Expression::with(Op op, Expression other) const {
    return graph->apply(op, *this, other);
}

Expression Expression::with(Op op, double other) const {
    return with(op, graph->constant(other));
}

Expression operator-(Expression a) {
    return a.with(Op::negate);
}

Expression operator+(Expression a, Expression b) {
    return a.with(Op::add, b);
}

Expression operator-(Expression a, Expression b) {
    return a.with(Op::subtract, b);
}

Expression operator*(Expression a, Expression b) {
    return a.with(Op::multiply, b);
}

Expression operator/(Expression a, Expression b) {
    return a.with(Op::divide, b);
}

Expression operator+(double a, Expression b) {
    return b.graph->constant(a) + b;
}

Expression operator-(double a, Expression b) {
    return b.graph->constant(a) - b;
}

Expression operator*(double a, Expression b) {
    return b.graph->constant(a) * b;
}

Expression operator/(double a, Expression b) {
    return b.graph->constant(a) / b;
}

Expression Graph::apply(Op op, Expression a, Expression b) {
    if (is_constant(a) && (!b || is_constant(b)))
        return constant(operation(op).evaluate(a.node().value, b ? b.node().value : 0));
    if (const Expression shorter = simplified(op, a, b)) return shorter;
    op = with_needed_guard(op, a, b);
    if ((op == Op::add || op == Op::multiply || op == Op::guarded_multiply) && b < a) std::swap(a, b);
    return intern({.op = op, .a = a.number, .b = b.number});
}

Expression Graph::intern(const Node& node) {
    const auto [entry, added] =
        known_.try_emplace({node.op, node.a, node.b, node.symbol, std::bit_cast<std::uint64_t>(node.value)},
                           static_cast<int>(nodes_.size()));
    if (added) {
        traits_.push_back(traits_of(node));
        nodes_.push_back(node);
    }
    return {this, entry->second};
}

Formula Graph::extract(Expression result) {
    const std::vector<Expression> needed = nodes_under({result});
    std::vector<Node> kept;
    for (const Expression each : needed) {
        Node& copy = kept.emplace_back(each.node());
        for (int* operand : {&copy.a, &copy.b}) {
            if (*operand >= 0)
                *operand =
                    static_cast<int>(std::ranges::lower_bound(needed, (*this)[*operand]) - needed.begin());
        }
    }
    return Formula(std::move(kept));
}

Expression Graph::insert(const Formula& formula) {
    std::vector<int> copies;
    for (Node node : formula.nodes()) {
        for (int* operand : {&node.a, &node.b}) *operand = *operand < 0 ? -1 : copies[*operand];
        copies.push_back(intern(node).number);
    }
    return {this, copies.back()};
}

Expression Graph::insert(const Formula& formula, std::span<const Expression> symbols) {
    std::vector<Expression> copies;
    for (const Node& node : formula.nodes()) {
        copies.push_back(node.op == Op::constant ? constant(node.value)
                         : node.op == Op::symbol
                             ? symbols[node.symbol]
                             : apply(node.op, copies[node.a], node.b < 0 ? Expression() : copies[node.b]));
    }
    return copies.back();
}

Graph::Traits Graph::traits_of(const Node& added) {
    if (added.op <= Op::nonlocal) return {};
    const Expression first{this, added.a};
    const Expression second{this, added.b};
    const Traits a = traits_[added.a];
    const Traits b = second ? traits_[added.b] : Traits{};
    const bool singular = a.is_singular || b.is_singular || operation(added.op).is_singular;
    switch (added.op) {
    case Op::step:
    case Op::equal: return {true, false};
    case Op::when: return {true, b.is_singular};
    case Op::finite: return {a.is_switch, false};
    case Op::min:
    case Op::max: return {first.equals(0) || second.equals(0), singular};
    case Op::add:
    case Op::subtract:
        return {(a.is_switch || is_constant(first)) && (b.is_switch || is_constant(second)), singular};
    case Op::multiply:
    case Op::guarded_multiply: return {a.is_switch || b.is_switch, singular};
    case Op::divide:
    case Op::guarded_divide: return {a.is_switch, singular || !is_constant(second)};
    case Op::negate:
    case Op::abs:
    case Op::power:
    case Op::sqrt: return {a.is_switch, singular};
    default: return {false, singular};
    }
}

/// Guards a product with a switch, and drops a guard that nothing can trip.
Op Graph::with_needed_guard(Op op, Expression a, Expression b) const {
    if (op == Op::divide && traits_[a.number].is_switch && !is_constant(b)) return Op::guarded_divide;
    if (op != Op::multiply && op != Op::guarded_multiply) return op;
    const auto shields = [&](Expression factor, Expression other) {
        return (op == Op::guarded_multiply || traits_[factor.number].is_switch) && !is_constant(factor) &&
               traits_[other.number].is_singular;
    };
    return shields(a, b) || shields(b, a) ? Op::guarded_multiply : Op::multiply;
}

std::vector<Expression> nodes_under(const std::vector<Expression>& roots, const NodeTest& is_leaf) {
    std::set<Expression> waiting(roots.begin(), roots.end());
    std::vector<Expression> found;
    while (!waiting.empty()) {
        const Expression last = found.emplace_back(waiting.extract(std::prev(waiting.end())).value());
        if (!last.a() || (is_leaf && is_leaf(last))) continue;
        waiting.insert(last.a());
        if (last.b()) waiting.insert(last.b());
    }
    std::ranges::reverse(found);
    return found;
}

Expression rewrite(Expression root, const Rule& rule, const NodeTest& is_leaf) {
    std::map<Expression, Expression> done{{{}, {}}};
    for (const Expression each : nodes_under({root}, is_leaf)) {
        const bool ends = !each.a() || (is_leaf && is_leaf(each));
        done[each] = ends ? rule(each, {}, {}) : rule(each, done.at(each.a()), done.at(each.b()));
    }
    return done.at(root);
}

}  // namespace spinodal

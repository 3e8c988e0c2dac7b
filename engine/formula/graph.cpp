#include "engine/formula/graph.hpp"

#include <bit>
#include <cmath>

namespace spinodal {

int Graph::constant(double value) {
    return intern({.op = Op::constant, .value = value});
}

int Graph::symbol(int number) {
    return intern({.op = Op::symbol, .symbol = number});
}

int Graph::apply(Op op, int a, int b) {
    if (node(a).op == Op::constant && (b < 0 || node(b).op == Op::constant)) {
        return constant(operate(op, node(a).value, b < 0 ? 0 : node(b).value));
    }
    if (const int shorter = simplified(op, a, b); shorter >= 0) return shorter;
    op = with_needed_guard(op, a, b);
    if ((op == Op::add || op == Op::multiply || op == Op::guarded_multiply) && b < a) std::swap(a, b);
    return intern({.op = op, .a = a, .b = b});
}

bool Graph::equals(int number, double value) const {
    return node(number).op == Op::constant && node(number).value == value;
}

Formula Graph::extract(int result) const {
    std::vector<bool> needed(result + 1);
    needed[result] = true;
    for (int i = result; i >= 0; --i) {
        for (const int operand : {node(i).a, node(i).b}) {
            if (needed[i] && operand >= 0) needed[operand] = true;
        }
    }
    std::vector<int> renumbered(result + 1);
    std::vector<Node> kept;
    for (int i = 0; i <= result; ++i) {
        if (!needed[i]) continue;
        renumbered[i] = static_cast<int>(kept.size());
        Node& copy = kept.emplace_back(node(i));
        if (copy.a >= 0) copy.a = renumbered[copy.a];
        if (copy.b >= 0) copy.b = renumbered[copy.b];
    }
    return Formula(std::move(kept));
}

int Graph::intern(const Node& node) {
    const auto [entry, added] =
        known_.try_emplace({node.op, node.a, node.b, node.symbol, std::bit_cast<std::uint64_t>(node.value)},
                           static_cast<int>(nodes_.size()));
    if (added) {
        traits_.push_back(traits_of(node));
        nodes_.push_back(node);
    }
    return entry->second;
}

Graph::Traits Graph::traits_of(const Node& added) const {
    const Traits a = added.a < 0 ? Traits{} : traits_[added.a];
    const Traits b = added.b < 0 ? Traits{} : traits_[added.b];
    const bool inherited = a.is_singular || b.is_singular;
    const auto is_constant = [&](int number) { return node(number).op == Op::constant; };
    switch (added.op) {
    case Op::step: return {true, false};
    case Op::min:
    case Op::max: return {equals(added.a, 0) || equals(added.b, 0), inherited};
    case Op::negate:
    case Op::abs: return a;
    case Op::add:
    case Op::subtract:
        return {(a.is_switch || is_constant(added.a)) && (b.is_switch || is_constant(added.b)), inherited};
    case Op::multiply:
    case Op::guarded_multiply: return {a.is_switch || b.is_switch, inherited};
    case Op::divide:
    case Op::guarded_divide: return {a.is_switch, inherited || !is_constant(added.b)};
    case Op::power:
    case Op::sqrt: return {a.is_switch, true};
    case Op::log:
    case Op::exp:
    case Op::tan: return {false, true};
    default: return {false, inherited};
    }
}

/// Guards a product with a switch, and drops a guard that nothing can trip.
Op Graph::with_needed_guard(Op op, int a, int b) const {
    if (op == Op::divide && traits_[a].is_switch && node(b).op != Op::constant) return Op::guarded_divide;
    if (op != Op::multiply && op != Op::guarded_multiply) return op;
    const auto shields = [&](int factor, int other) {
        return (op == Op::guarded_multiply || traits_[factor].is_switch) && node(factor).op != Op::constant &&
               traits_[other].is_singular;
    };
    return shields(a, b) || shields(b, a) ? Op::guarded_multiply : Op::multiply;
}

/// A simpler node with the same value, or -1.
int Graph::simplified(Op op, int a, int b) {
    constexpr double longest_product = 64;
    switch (op) {
    case Op::add:
        if (equals(a, 0)) return b;
        return equals(b, 0) ? a : -1;
    case Op::subtract:
        if (equals(a, 0)) return apply(Op::negate, b);
        return equals(b, 0) ? a : -1;
    case Op::multiply:
    case Op::guarded_multiply:
        if (equals(a, 0) || equals(b, 1)) return a;
        return equals(b, 0) || equals(a, 1) ? b : -1;
    case Op::divide:
    case Op::guarded_divide: return equals(a, 0) || equals(b, 1) ? a : -1;
    case Op::power: {
        const double exponent = node(b).value;
        const bool whole = node(b).op == Op::constant && exponent == std::round(exponent);
        return whole && std::abs(exponent) <= longest_product ? whole_power(a, static_cast<int>(exponent))
                                                              : -1;
    }
    default: return -1;
    }
}

int Graph::whole_power(int base, int exponent) {
    if (exponent < 0) return apply(Op::divide, constant(1), whole_power(base, -exponent));
    if (exponent == 0) return constant(1);
    const int half = whole_power(base, exponent / 2);
    const int square = apply(Op::multiply, half, half);
    return exponent % 2 == 0 ? square : apply(Op::multiply, square, base);
}

}  // namespace spinodal

#include "engine/model/formula/enclosure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/model/formula/operations.hpp"

namespace spinodal {
namespace {

constexpr Range all_numbers{-INFINITY, INFINITY};

bool holds_zero(Range a) {
    return a.low <= 0 && a.high >= 0;
}

Range widened_to(Range a, double value) {
    return {std::min(a.low, value), std::max(a.high, value)};
}

/// Whether it holds the phase plus some multiple of the period.
bool holds_phase(Range a, double phase, double period) {
    return std::ceil((a.low - phase) / period) <= std::floor((a.high - phase) / period);
}

/// That of an operation which is monotonic in each operand.
Range at_corners(Op op, Range a, Range b) {
    Range found{INFINITY, -INFINITY};
    for (const double x : {a.low, a.high}) {
        for (const double y : {b.low, b.high}) {
            // An infinite end is a limit, so its product with 0 is 0.
            const double value = operation(op == Op::multiply ? Op::guarded_multiply : op).evaluate(x, y);
            if (std::isnan(value)) return all_numbers;
            found = widened_to(found, value);
        }
    }
    return found;
}

Range within(Range a, double low, double high) {
    return {std::clamp(a.low, low, high), std::clamp(a.high, low, high)};
}

Range of_wave(Op op, Range a) {
    using std::numbers::pi;
    const double crest = op == Op::sin ? pi / 2 : 0;
    const Range ends = within(at_corners(op, a, a), -1, 1);
    return {holds_phase(a, crest + pi, 2 * pi) ? -1 : ends.low,
            holds_phase(a, crest, 2 * pi) ? 1 : ends.high};
}

Range of_operation(const Node& node, Range a, Range b) {
    const Op op = node.op;
    const auto turning_at_zero = [&](Range base) {
        const Range ends = at_corners(op, base, b);
        return holds_zero(base) ? widened_to(ends, operation(op).evaluate(0, b.low)) : ends;
    };
    switch (op) {
    case Op::multiply:
    case Op::guarded_multiply: {
        const Range product = at_corners(op, a, b);
        return node.a == node.b && holds_zero(a) ? Range{0, product.high} : product;
    }
    case Op::guarded_divide:
        if (a == Range{0, 0}) return a;
        [[fallthrough]];
    case Op::divide: return holds_zero(b) ? all_numbers : at_corners(op, a, b);
    case Op::when: return a == Range{0, 0} ? a : holds_zero(a) ? widened_to(b, 0) : b;
    case Op::equal: return {0, a.low <= b.high && b.low <= a.high ? 1.0 : 0.0};
    case Op::power:
        if (b.width() > 0 || b.low != std::floor(b.low)) return at_corners(op, within(a, 0, INFINITY), b);
        return b.low < 0 && holds_zero(a) ? all_numbers : turning_at_zero(a);
    case Op::atan2:
        return holds_zero(a) && b.low <= 0 ? Range{-std::numbers::pi, std::numbers::pi}
                                           : at_corners(op, a, b);
    case Op::sqrt:
    case Op::log: return at_corners(op, within(a, 0, INFINITY), b);
    case Op::asin:
    case Op::acos: return at_corners(op, within(a, -1, 1), b);
    case Op::sin:
    case Op::cos: return of_wave(op, a);
    case Op::tan:
        return holds_phase(a, std::numbers::pi / 2, std::numbers::pi) ? all_numbers : at_corners(op, a, b);
    case Op::abs:
    case Op::cosh: return turning_at_zero(a);
    case Op::finite: return std::isfinite(a.width()) ? a : widened_to(a, 0);
    default: return at_corners(op, a, b);
    }
}

}  // namespace

Range enclosure(const Formula& formula, std::span<const Range> symbols) {
    thread_local std::vector<Range> ranges;
    ranges.clear();
    for (const Node& node : formula.nodes()) {
        ranges.push_back(node.op == Op::constant ? Range{node.value, node.value}
                         : node.op == Op::symbol
                             ? symbols[node.symbol]
                             : of_operation(node, ranges[node.a], node.b < 0 ? Range{0, 0} : ranges[node.b]));
    }
    return ranges.back();
}

}  // namespace spinodal

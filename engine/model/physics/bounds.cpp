#include "engine/model/physics/bounds.hpp"

namespace spinodal {

Expression Limits::clamp(Expression value) const {
    if (!exist()) return value;
    Expression within = value;
    if (low) within = within.with(Op::max, low);
    if (high) within = within.with(Op::min, high);
    return within + (1 - value.with(Op::equal, value)).with(Op::when, value.with(Op::frozen));
}

Expression Limits::excess(Expression value) const {
    Expression sum = value.graph->constant(0);
    if (low) sum = sum + (value - low).with(Op::min, 0);
    if (high) sum = sum + (value - high).with(Op::max, 0);
    return sum;
}

Limits limits_of_rate(Expression field, const Limits& bounds, int direction) {
    OperatorGraph& graph = graph_of(field);
    const Expression approach = graph.symbol(graph.controls.approach);
    const Expression slack = 1e30 * (1 - approach.with(Op::step));
    Limits limits;
    if (bounds.low) limits.low = approach * (bounds.low - field) - slack;
    if (bounds.high) limits.high = approach * (bounds.high - field) + slack;
    if (direction > 0) limits.low = limits.low ? limits.low.with(Op::max, -slack) : -slack;
    if (direction < 0) limits.high = limits.high ? limits.high.with(Op::min, slack) : slack;
    return limits;
}

/// Newton's method finds the shift. Its last round only moves the cells that are free, so the mean is exact.
Expression limited_without_mean(Expression rate, const Limits& limits) {
    constexpr int rounds = 4;
    OperatorGraph& graph = graph_of(rate);
    Expression shift = graph.constant(0);
    for (int round = 1;; ++round) {
        const Expression within = limits.clamp(rate - shift);
        const Expression is_free = within.with(Op::equal, rate - shift);
        const Expression more =
            (graph.make(Operator::mean, within) / graph.make(Operator::mean, is_free)).with(Op::finite);
        if (round == rounds) return within - is_free * more;
        shift = shift + more;
    }
}

std::vector<Expression> with_total(const std::vector<Expression>& values, const std::vector<Limits>& limits,
                                   const std::vector<Expression>& weights, Expression total) {
    const Expression zero = total.graph->constant(0);
    // The sum falls as ν grows. So it says on which side of the true ν a member reaches its limit.
    const auto excess_when_at = [&](std::size_t member, Expression limit) {
        const Expression nu = (values[member] - limit) / weights[member];
        Expression sum = limit - total;
        for (std::size_t i = 0; i < values.size(); ++i) {
            Expression own = values[i] - weights[i] * nu;
            if (limits[i].low) own = own.with(Op::max, limits[i].low);
            if (limits[i].high) own = own.with(Op::min, limits[i].high);
            if (i != member) sum = sum + own;
        }
        return sum;
    };
    std::vector<Expression> is_free;
    std::vector<Expression> held;
    Expression excess = -total;
    Expression free_weight = zero;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto [low, high] = limits[i];
        const Expression moves = weights[i].with(Op::step);
        const Expression is_low = low ? moves * (1 - (-excess_when_at(i, low)).with(Op::step)) : zero;
        const Expression is_high =
            high ? (moves - is_low) * (1 - excess_when_at(i, high).with(Op::step)) : zero;
        is_free.push_back(1 - is_low - is_high);
        held.push_back((low ? is_low.with(Op::when, low) : zero) +
                       (high ? is_high.with(Op::when, high) : zero));
        excess = excess + is_free[i] * values[i] + held[i];
        free_weight = free_weight + is_free[i] * weights[i];
    }
    const Expression nu = free_weight.with(Op::when, excess / free_weight);
    std::vector<Expression> found;
    for (std::size_t i = 0; i < values.size(); ++i)
        found.push_back(is_free[i] * (values[i] - weights[i] * nu) + held[i]);
    return found;
}

Expression bounded_with_same_mean(Expression field, const Limits& bounds) {
    OperatorGraph& graph = graph_of(field);
    const Expression within = bounds.clamp(field);
    const Expression lack = graph.make(Operator::mean, field - within);
    const auto room_to = [&](Expression bound) {
        return bound ? (bound - within).with(Op::abs) : graph.constant(1);
    };
    const auto shared_by = [&](Expression room) {
        return within + lack * (room / graph.make(Operator::mean, room)).with(Op::finite);
    };
    const Expression between = room_to(bounds.low) * room_to(bounds.high);
    const Expression fits =
        graph.make(Operator::mean, between).with(Op::step) *
        graph.make(Operator::largest, bounds.excess(shared_by(between))).with(Op::equal, 0);
    return bounds.clamp(
        chosen(fits, shared_by(between),
               chosen(lack.with(Op::step), shared_by(room_to(bounds.high)), shared_by(room_to(bounds.low)))));
}

std::vector<Expression> bounded_with_same_means(const std::vector<Expression>& fields,
                                                const std::vector<Limits>& bounds) {
    OperatorGraph& graph = graph_of(fields[0]);
    Expression share = graph.constant(0);
    for (std::size_t i = 0; i < fields.size(); ++i)
        share = share.with(Op::max,
                           (bounds[i].excess(fields[i]) / (fields[i] - graph.make(Operator::mean, fields[i])))
                               .with(Op::finite));
    share = graph.make(Operator::largest, share.with(Op::min, 1));
    std::vector<Expression> mixed;
    for (std::size_t i = 0; i < fields.size(); ++i)
        mixed.push_back(
            bounds[i].clamp(fields[i] + share * (graph.make(Operator::mean, fields[i]) - fields[i])));
    return mixed;
}

}  // namespace spinodal

#include "engine/model/equations/events.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/enclosure.hpp"

namespace spinodal {
namespace {

/// The stretch between two switches may be shorter than a step, and have any shape. It gets so many steps.
constexpr double steps_in_a_pulse = 16;

/// The most that a smooth function's argument may change in a step, where that matters: radians of a sine, or
/// e-folds of an exponential.
constexpr double adaptive_stride = 2;
constexpr double fixed_stride = 0.125;
/// A sine has no tails, so a step of half a radian resolves it.
constexpr double least_stride_of_a_sine = 0.5;

/// A node as a base and a constant exponent. Whole powers are stored as products.
std::pair<Expression, double> as_power(Expression node) {
    const Op op = node.node().op;
    if (op == Op::sqrt) return {node.a(), 0.5};
    if (op == Op::power && node.b().node().op == Op::constant) return {node.a(), node.b().node().value};
    if (op != Op::multiply) return {node, 1};
    const auto first = as_power(node.a());
    const auto second = node.a() == node.b() ? first : as_power(node.b());
    return first.first == second.first ? std::pair(first.first, first.second + second.second)
                                       : std::pair(node, 1.0);
}

/// The exponent of e that a power amounts to.
Expression e_folds(Expression base, Expression exponent) {
    return exponent * base.with(Op::abs).with(Op::log);
}

/// The argument to watch in a node, and the operation that stands for its kind.
std::pair<Op, Expression> watched_part(Expression node) {
    switch (node.node().op) {
    case Op::step:
    case Op::abs:
    case Op::atan2: return {Op::step, node.a()};
    case Op::min:
    case Op::max: return {Op::step, node.a() - node.b()};
    case Op::floor:
    case Op::atan:
    case Op::exp: return {node.node().op, node.a()};
    case Op::tanh:
    case Op::erf:
    case Op::sinh:
    case Op::cosh: return {Op::tanh, node.a()};
    case Op::sin:
    case Op::cos:
    case Op::tan: return {Op::sin, node.a()};
    case Op::divide:
    case Op::guarded_divide: return {Op::divide, node.b()};
    case Op::power:
        if (node.b().node().op != Op::constant) return {Op::exp, e_folds(node.a(), node.b())};
        return {Op::divide, node.b().node().value < 0 ? node.a() : Expression()};
    default: return {};
    }
}

/// How far a smooth function's argument moves over that range, in the units of a stride. Where the function
/// has levelled off, it does not count.
double travel(Op op, Range argument) {
    const auto clamped = [&](double reach) {
        return std::clamp(argument.high, -reach, reach) - std::clamp(argument.low, -reach, reach);
    };
    switch (op) {
    case Op::exp: return clamped(20);
    case Op::tanh: return clamped(10);
    case Op::atan: return std::asinh(argument.high) - std::asinh(argument.low);
    case Op::divide:
        return argument.low * argument.high < 0 ? INFINITY : std::abs(std::log(argument.high / argument.low));
    default: return argument.width();
    }
}

bool may_switch(Op op, Range argument) {
    return op == Op::floor ? std::floor(argument.low) != std::floor(argument.high)
                           : (argument.low > 0) != (argument.high > 0);
}

double largest_size(Range range) {
    return std::max(-range.low, range.high);
}

}  // namespace

Events::Events(const EquationSystem& system, std::span<const double> means)
    : time_symbol_(system.field_count() + static_cast<int>(system.parameters.size()) - 1) {
    if (!system.is_driven()) return;
    OperatorGraph graph = system.graph;
    std::vector<Expression> roots;
    for (const Formula& each : system.timed_coefficients) roots.push_back(graph.insert(each));
    for (const FieldEquation& field : system.fields) roots.push_back(graph[field.rate]);
    for (Expression& root : roots) root = system.with_schedules(root);

    const auto watch = [&](Op op, const Formula& argument, bool is_uniform) {
        if (argument.uses(time_symbol_))
            watches_.push_back({op, argument, argument.derivative(time_symbol_), is_uniform});
    };
    for (const Expression node : nodes_under(roots)) {
        if (const auto [op, part] = watched_part(node); part) {
            const Expression argument = at_rest(part);
            watch(op, graph.extract(argument), !graph.depends(argument, on_cell));
        }
        if (graph.depends(node, on_cell)) continue;
        // A high power sharpens each crest of its base, and a root or a logarithm each trough.
        const auto [base, exponent] = as_power(node);
        if (exponent >= 8) {
            watch(Op::exp, graph.extract(at_rest(e_folds(base, graph.constant(exponent)))), true);
        } else if (node.node().op == Op::log || (exponent > 0 && exponent < 1)) {
            watch(Op::step, graph.extract(at_rest(node.a())).derivative(time_symbol_), true);
        }
    }
    std::ranges::copy(means, graph.values.begin());
    for (const double value : graph.values) symbols_.push_back({value, value});
    for (int i = 0; const auto& map : system.maps)
        symbols_[graph.find(Symbol::Kind::map, i++).node().symbol] = map->range;
    for (int axis = 0; axis < graph.grid().axes; ++axis) {
        const int symbol = graph.find(Symbol::Kind::index, axis).node().symbol;
        symbols_[symbol].high = static_cast<double>(graph.grid().size.at(axis) - 1);
        if (std::ranges::any_of(watches_, [&](const Watch& watch) { return watch.argument.uses(symbol); }))
            index_symbols_.push_back(symbol);
    }
}

CalmStep Events::limit(double time, double dt, std::optional<double> fixed_step) {
    step_ = {dt};
    if (watches_.empty()) return step_;
    time_ = time;
    reach_ = fixed_step.value_or(dt);
    instant_ = 8 * std::numeric_limits<double>::epsilon() * (time + dt);
    stride_ = fixed_step ? fixed_stride : adaptive_stride;
    shorten_for_switches(true, fixed_step ? steps_in_a_pulse * reach_ : reach_);
    shorten_for_smooth_parts(true);
    search_cells();
    return step_;
}

/// Branch and bound: halves the block of cells until nothing can happen in it, or it is one cell.
void Events::search_cells() {
    if (!may_be_eventful()) return;
    const auto longest =
        std::ranges::max_element(index_symbols_, {}, [&](int symbol) { return symbols_[symbol].width(); });
    if (longest == index_symbols_.end() || symbols_[*longest].width() == 0) {
        shorten_for_switches(false, reach_);
        return shorten_for_smooth_parts(false);
    }
    const Range whole = symbols_[*longest];
    const double middle = std::floor((whole.low + whole.high) / 2);
    for (const Range half : {Range{whole.low, middle}, Range{middle + 1, whole.high}}) {
        symbols_[*longest] = half;
        search_cells();
    }
    symbols_[*longest] = whole;
}

/// A front that moves switches some cell at almost any time, and the next step sees that. Only a cell that
/// switches twice can hide a pulse.
bool Events::may_be_eventful() {
    int switches = 0;
    for (const Watch& watch : watches_) {
        if (watch.is_uniform) continue;
        const double from = watch.switches() ? time_ - reach_ : time_;
        const double to = time_ + (watch.switches() ? step_.dt + reach_ : step_.dt);
        const Range argument = over(watch.argument, from, to);
        if (watch.switches() ? !may_switch(watch.op, argument)
                             : !(travel(watch.op, argument) > stride_for(watch)))
            continue;
        const Range slope = over(watch.slope, from, to);
        const double change = largest_size(slope) * (to - from);
        if (watch.switches()) {
            const bool is_monotonic = slope.low >= 0 || slope.high <= 0;
            switches += change == 0 ? 0 : is_monotonic && (watch.op == Op::step || change < 1) ? 1 : 2;
        } else {
            const double least = watch.op == Op::divide ? std::max({argument.low, -argument.high, 0.0}) : 1;
            // With this slack, a step that has been shortened for one cell passes in the others.
            if (change > 2 * stride_for(watch) * least) return true;
        }
    }
    return switches > 1;
}

void Events::shorten_for_smooth_parts(bool everywhere) {
    for (const Watch& watch : watches_) {
        if (watch.switches() || watch.is_uniform != everywhere) continue;
        const auto is_too_far = [&] {
            const double from = std::max(time_, step_.times.low);
            const double to = std::max(from, std::min(time_ + step_.dt, step_.times.high));
            // No step would be short enough to reach a pole, or to leave one.
            const auto at = [&](double when) { return over(watch.argument, when, when).low; };
            if (watch.op == Op::divide && !(at(from) * at(to) > 0)) return false;
            // At the top of a bump the argument hardly moves, but it bends.
            Range argument = over(watch.argument, from, to);
            if (const double bend = over(watch.slope, from, to).width() * (to - from); std::isfinite(bend))
                argument.high += bend;
            return travel(watch.op, argument) > stride_for(watch);
        };
        while (step_.dt > 16 * instant_ && is_too_far()) step_ = {step_.dt / 2, step_.times};
    }
}

void Events::shorten_for_switches(bool everywhere, double reach) {
    const double now = time_ + instant_;
    const std::optional<double> last = first_switch(now, time_ - reach, everywhere);
    const std::optional<double> next = first_switch(now, now + reach, everywhere);
    if (last >= time_ - instant_) step_.times.low = now;
    if (!next || !(everywhere || last || first_switch(*next + instant_, *next + reach, everywhere))) return;

    const double left = *next - time_;
    const bool is_in_pulse = last && *next - *last < reach;
    const double parts = is_in_pulse ? std::ceil(steps_in_a_pulse * left / (*next - *last) - 1e-3) : 1;
    if (parts > 1 && left > 4 * parts * instant_) {
        if (left / parts < step_.dt) step_ = {left / parts, step_.times};
    } else if (left <= step_.dt + instant_) {
        step_ = {left < step_.dt - instant_ ? left : step_.dt, {step_.times.low, *next - instant_ / 2}, true};
    }
}

std::optional<double> Events::first_switch(double from, double to, bool everywhere) {
    std::optional<double> first;
    for (const Watch& watch : watches_) {
        if (!watch.switches() || watch.is_uniform != everywhere) continue;
        int budget = 1000;
        if (const std::optional<double> found = first_switch(watch, from, first.value_or(to), budget))
            first = found;
    }
    return first;
}

/// By bisection. An argument that keeps near 0 by cancellation defeats intervals, so once the budget of
/// evaluations is spent, only its values at the ends count.
std::optional<double> Events::first_switch(const Watch& watch, double from, double to, int& budget) {
    const auto at = [&](double when) { return over(watch.argument, when, when).low; };
    const bool ends_differ = may_switch(watch.op, {at(from), at(to)});
    const double middle = std::midpoint(from, to);
    if (std::abs(to - from) <= instant_ / 4 || middle == from || middle == to)
        return ends_differ ? std::optional(middle) : std::nullopt;
    if (!ends_differ) {
        if (--budget < 0 || !may_switch(watch.op, over(watch.argument, from, to))) return std::nullopt;
        const Range slope = over(watch.slope, from, to);
        if (slope.low >= 0 || slope.high <= 0) return std::nullopt;
    }
    const std::optional<double> early = first_switch(watch, from, middle, budget);
    return early ? early : first_switch(watch, middle, to, budget);
}

double Events::stride_for(const Watch& watch) const {
    return watch.op == Op::sin ? std::max(stride_, least_stride_of_a_sine) : stride_;
}

Range Events::over(const Formula& formula, double from, double to) {
    symbols_[time_symbol_] = {std::min(from, to), std::max(from, to)};
    return enclosure(formula, symbols_);
}

}  // namespace spinodal

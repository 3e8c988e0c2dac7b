#include "engine/model/formula/language.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <span>

#include "engine/model/formula/differentiation.hpp"
#include "engine/model/formula/operations.hpp"
#include "engine/support/error.hpp"

namespace spinodal {
namespace {

constexpr std::size_t any_number = 10'000;

Function pointwise(const Operation& row) {
    const auto least = static_cast<std::size_t>(row.operands);
    return {least, row.op == Op::min || row.op == Op::max ? any_number : least,
            [op = row.op](const Arguments& a) {
                Expression result = a.values.size() == 1 ? a.number(0).with(op) : a.number(0);
                for (std::size_t i = 1; i < a.values.size(); ++i) result = result.with(op, a.number(i));
                return Value(result);
            }};
}

Value choose(const Arguments& a) {
    const Expression holds = a.number(0);
    const Expression fails = 1 - holds.with(Op::abs).with(Op::step);
    if (a.values[1].is_vector() != a.values[2].is_vector())
        throw InputError("one branch of if() is a vector, and the other is a number");
    Value result = a.values[1];
    for (std::size_t i = 0; i < result.parts.size(); ++i)
        result.parts[i] = holds.with(Op::when, result.parts[i]) + fails.with(Op::when, a.values[2].parts[i]);
    return result;
}

Value add_up(const Arguments& terms) {
    Value sum = terms.values[0];
    for (const Value& term : std::span(terms.values).subspan(1)) {
        for (std::size_t i = 0; i < sum.parts.size(); ++i) sum.parts[i] = sum.parts[i] + term.parts[i];
    }
    return sum;
}

Value differentiate(const Arguments& a) {
    const Expression by = a.number(1);
    const bool is_argument = by.node().op == Op::when && by.a().node().op == Op::constant;
    if (!is_argument && (by.node().op == Op::constant || !is_atom(by)))
        throw InputError(
            "the second value of diff() is a field, a parameter or an argument of a function. "
            "For a derivative along an axis, use dx()");
    return a.values[0].each([&](Expression part) { return partial_derivative(part, by); });
}

Value make_vector(const Arguments& a) {
    const auto part = [&](std::size_t i) {
        return i < a.values.size() ? a.number(i) : a.number(0).graph->constant(0);
    };
    return {part(0), part(1), part(2)};
}

Value dot(const Arguments& a) {
    Expression sum = a.vector(0)[0] * a.vector(1)[0];
    for (const std::size_t axis : {1, 2}) sum = sum + a.vector(0)[axis] * a.vector(1)[axis];
    return sum;
}

}  // namespace

Value Value::each(const std::function<Expression(Expression)>& change) const {
    Value changed = *this;
    std::ranges::transform(parts, changed.parts.begin(), change);
    return changed;
}

Expression Arguments::number(std::size_t place) const {
    if (!values.at(place).is_vector()) return values[place].parts[0];
    throw InputError(fmt::format(
        "{}() needs a number here, but got a vector. Take a component, as in w.x, or use dot() or div()",
        function));
}

const std::vector<Expression>& Arguments::vector(std::size_t place) const {
    if (values.at(place).is_vector()) return values[place].parts;
    throw InputError(fmt::format(
        "{}() needs a vector here, but got a number. Make one with grad() or vector()", function));
}

Language::Language(Graph& graph) : graph(graph), names{{"pi", graph.constant(std::numbers::pi)}} {
    for (const Operation& row : operations()) {
        if (!row.name.empty()) functions.emplace(row.name, pointwise(row));
    }
    functions["ln"] = functions["log"];
    functions["log10"] = {1, 1, [](const Arguments& a) {
                              return a.number(0).with(Op::log).with(Op::divide, std::numbers::ln10);
                          }};
    functions["sign"] = {
        1, 1, [](const Arguments& a) { return a.number(0).with(Op::step) - (-a.number(0)).with(Op::step); }};
    functions["clamp"] = {3, 3, [](const Arguments& a) {
                              return a.number(0).with(Op::max, a.number(1)).with(Op::min, a.number(2));
                          }};
    functions["if"] = {3, 3, choose};
    functions["vector"] = {1, 3, make_vector};
    functions["dot"] = {2, 2, dot};
    functions["diff"] = {2, 2, differentiate};
    functions["sum"] = {1, 5, add_up};
    members = [](std::string_view, const Names*) -> std::vector<const Names*> {
        throw InputError("this needs the members of a field with a count, and there is none here");
    };
    for (const std::string name : {"noise", "normal"})
        misplaced[name + "()"] = "belongs in the initial condition only. In an equation, use white()";
}

void Language::allow_random(const std::function<Expression(const Arguments&, int)>& uniform) {
    functions["noise"] = {0, 0, [=](const Arguments& call) { return uniform(call, 0); }};
    // Box and Muller.
    functions["normal"] = {0, 0, [=](const Arguments& call) {
                               const Expression radius =
                                   (-2 * (0.5 * (1 - uniform(call, 0))).with(Op::log)).with(Op::sqrt);
                               return radius * (std::numbers::pi * uniform(call, 1)).with(Op::cos);
                           }};
}

Expression as_variable(Expression value, std::size_t tag) {
    return value.graph->intern(
        {Op::when, value.graph->constant(static_cast<double>(tag) + 1).number, value.number});
}

}  // namespace spinodal

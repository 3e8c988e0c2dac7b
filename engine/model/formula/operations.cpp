#include "engine/model/formula/operations.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace spinodal {
namespace {

using enum Symmetry;
constexpr bool slow = true;
constexpr bool singular = true;

/// Where the argument of a root stands still, so does the root, however steep it is there.
Expression times(Expression a, Expression b) {
    return a.with(Op::guarded_multiply, b);
}

Expression over(Expression a, Expression b) {
    return a.with(Op::guarded_divide, b);
}

/// The derivative of a where it leads, and else that of b.
Expression winner(Expression lead, Dual a, Dual b) {
    const Expression a_wins = lead.with(Op::step);
    return a_wins * a.derivative + (1 - a_wins) * b.derivative;
}

/// The change of the direction of (x, y), which is 0 at the origin.
Expression turn(Dual y, Dual x) {
    const Expression square = x.value * x.value + y.value * y.value;
    return y.derivative * (x.value / square).with(Op::finite) -
           x.derivative * (y.value / square).with(Op::finite);
}

Expression is_level(Expression y, Dual /*a*/, Dual /*b*/) {
    return y.graph->constant(0);
}

constexpr Operation table[] = {
    {Op::add, "", 2, [](double a, double b) { return a + b; }, "{0} + {1}",
     [](Expression, Dual a, Dual b) { return a.derivative + b.derivative; }},
    {Op::subtract, "", 2, [](double a, double b) { return a - b; }, "{0} - {1}",
     [](Expression, Dual a, Dual b) { return a.derivative - b.derivative; }},
    {Op::multiply, "", 2, [](double a, double b) { return a * b; }, "{0} * {1}",
     [](Expression, Dual a, Dual b) { return a.derivative * b.value + a.value * b.derivative; }},
    {Op::divide, "", 2, [](double a, double b) { return a / b; }, "{0} / {1}",
     [](Expression y, Dual a, Dual b) { return (a.derivative - y * b.derivative) / b.value; }},
    {Op::guarded_multiply, "", 2, [](double a, double b) { return a == 0 || b == 0 ? 0 : a * b; },
     "{0} == 0 || {1} == 0 ? 0 : {0} * {1}",
     [](Expression, Dual a, Dual b) { return times(a.derivative, b.value) + times(a.value, b.derivative); }},
    {Op::guarded_divide, "", 2, [](double a, double b) { return a == 0 ? 0 : a / b; },
     "{0} == 0 ? 0 : {0} / {1}",
     [](Expression y, Dual a, Dual b) { return over(a.derivative - times(y, b.derivative), b.value); }},
    {Op::when, "", 2, [](double a, double b) { return a != 0 ? b : 0; }, "{0} != 0 ? {1} : 0",
     [](Expression, Dual a, Dual b) { return a.value.with(Op::when, b.derivative); }},
    {Op::equal, "", 2, [](double a, double b) { return a == b ? 1.0 : 0.0; }, "{0} == {1} ? 1 : 0", is_level},
    {Op::entry, "", 2, [](double, double b) { return b; }, "TABLE_ENTRY({0})", is_level},
    {Op::power, "pow", 2, [](double a, double b) { return std::pow(a, b); }, "pow({0}, {1})",
     [](Expression y, Dual a, Dual b) {
         return times(a.derivative * b.value, a.value.with(Op::power, -1 + b.value)) +
                times(b.derivative * y, a.value.with(Op::log));
     },
     none, slow, singular},
    {Op::min, "min", 2, [](double a, double b) { return std::fmin(a, b); }, "fmin({0}, {1})",
     [](Expression, Dual a, Dual b) { return winner(b.value - a.value, a, b); }},
    {Op::max, "max", 2, [](double a, double b) { return std::fmax(a, b); }, "fmax({0}, {1})",
     [](Expression, Dual a, Dual b) { return winner(a.value - b.value, a, b); }},
    {Op::atan2, "atan2", 2, [](double a, double b) { return std::atan2(a, b); }, "atan2({0}, {1})",
     [](Expression, Dual a, Dual b) { return turn(a, b); }, none, slow},
    {Op::negate, "", 1, [](double a, double) { return -a; }, "-({0})",
     [](Expression, Dual a, Dual) { return -a.derivative; }, odd},
    {Op::sqrt, "sqrt", 1, [](double a, double) { return std::sqrt(a); }, "sqrt({0})",
     [](Expression y, Dual a, Dual) { return over(a.derivative, y + y); }, none, !slow, singular},
    {Op::exp, "exp", 1, [](double a, double) { return std::exp(a); }, "exp({0})",
     [](Expression y, Dual a, Dual) { return a.derivative * y; }, none, slow, singular},
    {Op::log, "log", 1, [](double a, double) { return std::log(a); }, "log({0})",
     [](Expression, Dual a, Dual) { return a.derivative / a.value; }, none, slow, singular},
    {Op::sin, "sin", 1, [](double a, double) { return std::sin(a); }, "sin({0})",
     [](Expression, Dual a, Dual) { return a.derivative * a.value.with(Op::cos); }, odd, slow},
    {Op::cos, "cos", 1, [](double a, double) { return std::cos(a); }, "cos({0})",
     [](Expression, Dual a, Dual) { return -(a.derivative * a.value.with(Op::sin)); }, even, slow},
    {Op::tan, "tan", 1, [](double a, double) { return std::tan(a); }, "tan({0})",
     [](Expression y, Dual a, Dual) { return a.derivative * (1 + y * y); }, odd, slow, singular},
    {Op::asin, "asin", 1, [](double a, double) { return std::asin(a); }, "asin({0})",
     [](Expression, Dual a, Dual) { return over(a.derivative, (1 - a.value * a.value).with(Op::sqrt)); }, odd,
     slow, singular},
    {Op::acos, "acos", 1, [](double a, double) { return std::acos(a); }, "acos({0})",
     [](Expression, Dual a, Dual) { return -over(a.derivative, (1 - a.value * a.value).with(Op::sqrt)); },
     none, slow, singular},
    {Op::atan, "atan", 1, [](double a, double) { return std::atan(a); }, "atan({0})",
     [](Expression, Dual a, Dual) { return a.derivative / (1 + a.value * a.value); }, odd, slow},
    {Op::sinh, "sinh", 1, [](double a, double) { return std::sinh(a); }, "sinh({0})",
     [](Expression, Dual a, Dual) { return a.derivative * a.value.with(Op::cosh); }, odd, slow, singular},
    {Op::cosh, "cosh", 1, [](double a, double) { return std::cosh(a); }, "cosh({0})",
     [](Expression, Dual a, Dual) { return a.derivative * a.value.with(Op::sinh); }, even, slow, singular},
    {Op::tanh, "tanh", 1, [](double a, double) { return std::tanh(a); }, "tanh({0})",
     [](Expression y, Dual a, Dual) { return a.derivative * (1 - y * y); }, odd, slow},
    {Op::erf, "erf", 1, [](double a, double) { return std::erf(a); }, "erf({0})",
     [](Expression, Dual a, Dual) {
         return a.derivative * (2 * std::numbers::inv_sqrtpi * (-(a.value * a.value)).with(Op::exp));
     },
     odd, slow},
    {Op::abs, "abs", 1, [](double a, double) { return std::abs(a); }, "fabs({0})",
     [](Expression, Dual a, Dual) {
         return a.derivative * (a.value.with(Op::step) - (-a.value).with(Op::step));
     },
     even},
    {Op::floor, "floor", 1, [](double a, double) { return std::floor(a); }, "floor({0})", is_level},
    {Op::step, "step", 1, [](double a, double) { return a > 0 ? 1.0 : 0.0; }, "{0} > 0 ? 1 : 0", is_level},
    {Op::frozen, "", 1, [](double a, double) { return a; }, "{0}", is_level},
    {Op::finite, "", 1, [](double a, double) { return std::isfinite(a) ? a : 0; }, "isfinite({0}) ? {0} : 0",
     [](Expression, Dual a, Dual) { return a.derivative.with(Op::finite); }, odd},
};

constexpr bool is_in_order() {
    int number = static_cast<int>(Op::add);
    for (const Operation& row : table) {
        if (static_cast<int>(row.op) != number++) return false;
    }
    return true;
}
static_assert(is_in_order());

/// With its row known, the compiler can inline the operation and vectorise the loop.
template <std::size_t row>
void evaluate_row(const double* a, const double* b, double* results, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) results[i] = table[row].evaluate(a[i], b[i]);
}

template <std::size_t... rows>
constexpr auto loops_of(std::index_sequence<rows...> /*all*/) {
    return std::array{evaluate_row<rows>...};
}

}  // namespace

void evaluate_all(Op op, const double* a, const double* b, double* results, std::size_t count) {
    constexpr auto loops = loops_of(std::make_index_sequence<std::size(table)>());
    loops.at(static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::add))(a, b, results, count);
}

std::span<const Operation> operations() {
    return table;
}

}  // namespace spinodal

#include "engine/model/formula/enclosure.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/model/formula/operations.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/formulas.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

std::string random_formula(Dice& dice, int depth) {
    if (depth == 0) return dice.any({"a", "b", "(a + 0.7)", "(-3 * b)"});
    const std::string first = random_formula(dice, depth - 1);
    if (dice.chance(0.4)) {
        return fmt::format("{}({})",
                           dice.any({"sqrt", "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan",
                                     "sinh", "cosh", "tanh", "erf", "abs", "floor", "step", "-"}),
                           first);
    }
    const char* form =
        dice.any({"({0} + {1})", "({0} - {1})", "({0} * {1})", "({0} / {1})", "({0})^2", "({0})^3",
                  "({0})^(-2)", "({0})^41", "({0})^0.5", "({0})^({1})", "min({0}, {1})", "max({0}, {1})",
                  "atan2({0}, {1})", "if({0} < {1}, {1}, a)"});
    return fmt::format(fmt::runtime(form), first, random_formula(dice, dice.below(depth)));
}

/// Also where a part has no value, since min(), max() and step() would hide that.
bool is_defined(const Formula& formula, std::span<const double> point) {
    std::vector<double> values;
    for (const Node& node : formula.nodes()) {
        values.push_back(node.op == Op::constant ? node.value
                         : node.op == Op::symbol
                             ? point[node.symbol]
                             : operation(node.op).evaluate(values[node.a], node.b < 0 ? 0 : values[node.b]));
    }
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

TEST(Enclosure, HoldsEverySampleOfARandomFormula) {
    Dice dice;
    int checked = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        const std::string text = random_formula(dice, 1 + dice.below(3));
        Formula formula;
        if (!complaint([&] { formula = parse_formula(text, {"a", "b"}); }).empty()) continue;
        std::array<Range, 2> box;
        for (Range& side : box) {
            side.low = dice.chance(0.1) ? 0 : dice.between(-4, 4);
            side.high = side.low + (dice.chance(0.1) ? 0 : dice.magnitude(1e-3, 8));
        }
        const Range bound = enclosure(formula, box);
        for (int sample = 0; sample < 20; ++sample) {
            std::array<double, 2> point{};
            for (int i = 0; i < 2; ++i)
                point.at(i) =
                    std::lerp(box.at(i).low, box.at(i).high, std::clamp(dice.between(-0.2, 1.2), 0.0, 1.0));
            if (!is_defined(formula, point)) continue;
            const double value = formula(point);
            const double slack = 1e-12 * (1 + std::abs(value));
            ASSERT_TRUE(bound.low <= value + slack && value - slack <= bound.high)
                << fmt::format("{} is {} at ({}, {}), outside [{}, {}]", text, value, point[0], point[1],
                               bound.low, bound.high);
            ++checked;
        }
    }
    EXPECT_GT(checked, 30'000);
}

TEST(Enclosure, IsTightWhereEachSymbolStandsOnce) {
    const std::array<Range, 2> box{{{-1, 2}, {1, 4}}};
    EXPECT_EQ(enclosure(parse_formula("a^2 - sqrt(b)", {"a", "b"}), box), (Range{-2, 3}));
    EXPECT_EQ(enclosure(parse_formula("abs(a) / b", {"a", "b"}), box), (Range{0, 2}));
    EXPECT_EQ(enclosure(parse_formula("sin(b)", {"a", "b"}), box), (Range{std::sin(4.0), 1}));
}

}  // namespace
}  // namespace spinodal

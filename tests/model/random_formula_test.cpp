#include <fmt/format.h>
#include <muParser.h>

#include "tests/support/dice.hpp"
#include "tests/support/formulas.hpp"

namespace spinodal {
namespace {

/// Finite everywhere. Sums and products go without brackets, so that precedence is at stake. A smooth one has
/// no kinks.
std::string random_formula(Dice& dice, int depth, bool smooth) {
    if (depth == 0)
        return dice.chance(0.7) ? dice.any({"x", "y"}) : dice.any({"0", "1", "2", ".5", "1e-1", "3."});
    const std::string a = random_formula(dice, depth - 1, smooth);
    const std::string b = random_formula(dice, dice.below(depth), smooth);
    const char* pattern =
        !smooth && dice.chance(0.2)
            ? dice.any({"abs({0})", "min({0}, {1})", "max({0}, {1}, x)", "step({0} - 0.123)"})
            : dice.any({"{0} + {1}", "{0}-({1})", "{0} - x - ({1})", "{0}*({1})", "{0} * y / 3 * x",
                        "(-({0})^2)", "{0} / (2 + sin({1}))", "tanh({0})^3", "(2 + cos({0}))^-2",
                        "(2 + sin({0}))^tanh({1})", "2^y^2 * tanh({0})", "sqrt(1 + ({0})^2)",
                        "ln(3 + cos({0}))", "exp(sin({0}))", "tan(cos({0}))"});
    return fmt::format(fmt::runtime(pattern), a, b);
}

TEST(RandomFormulas, AgreeWithMuparser) {
    Dice dice;
    std::array<double, 2> point{};
    mu::Parser oracle;
    oracle.DefineVar("x", point.data());
    oracle.DefineVar("y", &point[1]);
    oracle.DefineFun(
        "step", +[](double a) { return a > 0 ? 1.0 : 0.0; });
    for (int i = 0; i < 3000; ++i) {
        const std::string text = random_formula(dice, 1 + i % 5, false);
        point = {dice.between(-1, 1), dice.between(-1, 1)};
        oracle.SetExpr(text);
        ASSERT_NEAR(parse_formula(text, {"x", "y"})(point), oracle.Eval(),
                    1e-11 * (1 + std::abs(oracle.Eval())))
            << text;
    }
}

TEST(RandomFormulas, HaveTheDerivativesOfTheirDifferences) {
    Dice dice;
    for (int i = 0; i < 2000; ++i) {
        const bool second = i % 2 == 0;
        const std::string text = random_formula(dice, 1 + dice.below(4), second);
        const Formula typed = parse_formula(text, {"x", "y"});
        const Formula f = second ? typed.derivative(dice.below(2)) : typed;
        const int symbol = dice.below(2);
        const std::array point{dice.between(-1, 1), dice.between(-1, 1)};
        const auto rise = [&](double h) {
            std::array above = point;
            std::array below = point;
            above.at(symbol) += h;
            below.at(symbol) -= h;
            return f(above) - f(below);
        };
        constexpr double h = 1e-5;
        const double slope = (8 * rise(h) - rise(2 * h)) / (12 * h);
        ASSERT_NEAR(f.derivative(symbol)(point), slope, 1e-7 * (1 + std::abs(slope))) << text;
    }
}

}  // namespace
}  // namespace spinodal

#include <gmock/gmock.h>
#include <muParser.h>

#include <cmath>

#include "engine/formula/parser.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

Formula parse(const std::string& text) {
    return parse_formula(text, {{"x", "y"}});
}

constexpr std::array formulas{"2*-x+y",
                              "-x^2",
                              "x^y^2",
                              "2^-x",
                              "x-y-1",
                              "x/y/2",
                              "(x^2 - 1)^2 / 4",
                              "x^-3 + x^0.5",
                              "1e-3*x + .5*y",
                              "x*ln(x) + (1-x)*ln(1-x) + 3*x*(1-x)",
                              "sqrt(x)*exp(-y*x)",
                              "sin(x)*cos(x*y) + tan(x)",
                              "tanh((x-y)/sqrt(2))",
                              "abs(x-y) + min(x, y)*max(x, 0.1)",
                              "y^x / (1 + x^2)"};

TEST(Formula, AgreesWithMuparser) {
    std::array point{0.3, 1.7};
    mu::Parser oracle;
    oracle.DefineVar("x", point.data());
    oracle.DefineVar("y", &point[1]);
    for (const char* text : formulas) {
        oracle.SetExpr(text);
        EXPECT_NEAR(parse(text)(point), oracle.Eval(), 1e-13 * std::abs(oracle.Eval())) << text;
    }
}

TEST(Formula, DerivativesAgreeWithDifferences) {
    constexpr double h = 1e-6;
    for (const char* text : formulas) {
        for (const Formula& f : {parse(text), parse(text).derivative(0)}) {
            const double slope = (f(std::array{0.3 + h, 1.7}) - f(std::array{0.3 - h, 1.7})) / (2 * h);
            EXPECT_NEAR(f.derivative(0)(std::array{0.3, 1.7}), slope, 1e-7 * (1 + std::abs(slope))) << text;
        }
    }
}

TEST(Formula, KnowsTheRestOfTheLanguage) {
    const std::array point{-2.0, 0.0};
    EXPECT_EQ(parse("x**3")(point), -8);
    EXPECT_EQ(parse("step(x) + 2*step(y) + 4*step(-x)")(point), 4);
    EXPECT_DOUBLE_EQ(parse("log(exp(2)) + cos(pi)")(point), 1);
}

TEST(Formula, ErrorsNameTheCause) {
    EXPECT_THAT(complaint([] { parse("x + tahn(y)"); }), AllOf(HasSubstr("tahn"), HasSubstr("tanh")));
    EXPECT_THAT(complaint([] { parse("(x + 1"); }), HasSubstr(")"));
    EXPECT_THAT(complaint([] { parse("2 x"); }), HasSubstr("*"));
    EXPECT_THAT(complaint([] { parse("noise()"); }), HasSubstr("initial"));
    for (const char* text : {"", "x +", "min(x)", "sin(x, y)", "x $ y", "1e999"}) {
        EXPECT_NE(complaint([&] { parse(text); }), "") << text;
    }
}

TEST(Formula, DeepNestingIsRefused) {
    EXPECT_NE(complaint([] { parse(std::string(5000, '(') + "x" + std::string(5000, ')')); }), "");
}

}  // namespace
}  // namespace spinodal

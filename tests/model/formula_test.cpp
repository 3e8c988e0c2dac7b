#include <gmock/gmock.h>
#include <muParser.h>

#include <cmath>

#include "tests/support/formulas.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

Formula parse(const std::string& text) {
    return parse_formula(text, {"x", "y"});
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
                              "y^x / (1 + x^2)",
                              "atan(x*y) + asin(x) * acos(x/y)",
                              "sinh(x) * cosh(x*y)",
                              "log10(x*y) + sign(x - y)",
                              "atan2(x, -y)"};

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

TEST(Formula, KnowsTheUsualFunctions) {
    const std::array point{-2.5, 0.5};
    EXPECT_EQ(parse("pow(x, 2) + floor(x)")(point), 3.25);
    EXPECT_EQ(parse("clamp(x, -1, 1) + 10 * clamp(y, -1, 1)")(point), 4);
    EXPECT_EQ(parse("if(x < y, 1, 2) + if(y >= 0.5, 10, 20) + if(x == y, 100, 200)")(point), 211);
    EXPECT_NEAR(parse("erf(y)")(point), 0.5204998778, 1e-10);
    EXPECT_NEAR(parse("erf(y)").derivative(1)(point), 0.8787825789, 1e-10);
    EXPECT_EQ(parse("dot(vector(x, y), 2 * vector(1, 2)) + (-vector(x, y)).y")(point), -3.5);
}

TEST(Formula, TheBranchNotTakenSpoilsNothing) {
    const Formula f = parse("if(x > 0, sqrt(x) * ln(x), x^2)");
    const std::array point{-3.0, 0.0};
    EXPECT_THAT((std::array{f(point), f.derivative(0)(point), f.derivative(0).derivative(0)(point)}),
                testing::ElementsAre(9, -6, 2));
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

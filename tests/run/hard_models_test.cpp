#include <fmt/format.h>
#include <gmock/gmock.h>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/run/simulation/advice.hpp"
#include "tests/support/formulas.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

TEST(Guards, KeepValuesAndDerivativesFiniteWhereTheyAreOff) {
    for (const char* text :
         {"max(c, 0)^1.5", "step(c) * c^1.5", "2 * step(c) * sqrt(c)^3 / 2", "sqrt(max(c, 0))^3",
          "(-min(-c, 0))^1.5", "max(c, 0) * sqrt(c)", "(1 - step(-c)) * c^1.5", "((abs(c) + c) / 2)^1.5"}) {
        const Formula f = parse_formula(text, {"c"});
        OperatorGraph graph({}, false, 0, {"c"}, {});
        const Formula product = graph.extract(jacobian_product(graph.insert(f.derivative(0))));
        const auto at = [&](double c) {
            std::vector<double> symbols(graph.symbols().size(), 1);
            symbols[0] = c;
            return std::array{f(symbols), f.derivative(0)(symbols), f.derivative(0).derivative(0)(symbols),
                              product(symbols)};
        };
        EXPECT_THAT(at(-1), testing::Each(0)) << text;
        EXPECT_THAT(at(4), testing::Pointwise(testing::DoubleEq(), {8.0, 3.0, 0.375, 0.375})) << text;
    }
    EXPECT_EQ(parse_formula("(a^2 + b^2)^1.5", {"a", "b"}).derivative(0).derivative(0)(std::array{0.0, 0.0}),
              0);
    EXPECT_THAT(parse_formula("sin(c) / c", {"c"})(std::array{0.0}), testing::IsNan());
}

TEST(Guards, AGuardedPowerRunsAsWithShortFixedSteps) {
    const Overrides model{"grid.size=[16,16]", "grid.length=[16,16]",
                          "model.free_energy=(c^2 - 1)^2 / 4 + max(c, 0)^1.5"};
    Simulation adaptive = simulate(model + Overrides{"time.step="});
    Simulation fixed = simulate(model + Overrides{"time.step=1e-3"});
    for (Simulation* simulation : {&adaptive, &fixed}) run_to(*simulation, 2);
    EXPECT_NEAR(adaptive.sample().energy / fixed.sample().energy, 1, 1e-5);
}

TEST(ChosenStep, IsStableWhereCrossTermsAreTheStiffest) {
    Overrides settings{"grid.size=[16,16]", "grid.length=[8,8]", "time.step=", "time.scheme=semi-implicit"};
    std::string wells;
    for (const char* name : {"c", "d", "e", "f", "g", "h"}) {
        wells += fmt::format("{0}^2 * (1 - {0})^2 + ", name);
        settings.push_back(fmt::format("fields.{}.initial=1/6 + 0.02 * noise()", name));
    }
    Simulation simulation =
        simulate(settings + Overrides{"model.free_energy=" + wells + "9.7 * (c + d + e + f + g + h - 1)^2"});
    // All six together have the curvature 6 × 2 × 9.7, and a little more.
    EXPECT_NEAR(simulation.resolved().stabilizer.value(), 58.5, 0.5);
    expect_gradient_flow(simulation, 200);
}

TEST(ChosenStep, IsNotBlamedOnAKeyThatWasNeverSet) {
    const Scenario scenario = double_well({"time.step=", "time.scheme=semi-implicit"});
    EXPECT_THAT(
        blow_up_cure(scenario, {.fields = {{}}}, 0.1, 0, {}),
        AllOf(HasSubstr("which Spinodal chose"), HasSubstr("time.scheme"), Not(HasSubstr("time.step"))));
    EXPECT_THAT(rise_warning(scenario, 1, 0.1), AllOf(HasSubstr("time.scheme"), Not(HasSubstr("remove"))));
}

TEST(Runaway, AnEnergyWithoutALowerBoundIsNamed) {
    for (const char* step : {"time.step=", "time.step=0.001"}) {
        Simulation simulation =
            simulate({"model.free_energy=-c^4", "fields.c.initial=0.5 + 0.1 * noise()", step});
        EXPECT_THAT(complaint([&] { run_to(simulation, 100); }),
                    AllOf(HasSubstr("has no lower bound"), Not(HasSubstr("good state"))));
    }
}

TEST(Runaway, IsNotAssumedWhileABarrierHoldsTheField) {
    const EquationSystem model = equations_of(double_well({"model.free_energy=(c^2 - 1)^2 / 4 - c^5 / 100"}));
    EXPECT_FALSE(is_running_away(model, {{-1.1, 0, 1.1}}));
    EXPECT_TRUE(is_running_away(model, {{-1.1, 0, 30}}));
}

}  // namespace
}  // namespace spinodal

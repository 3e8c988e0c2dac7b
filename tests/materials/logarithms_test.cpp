#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

const Overrides blend{"parameters.chi=3",
                      "model.free_energy=c * ln(c) + (1 - c) * ln(1 - c) + chi * c * (1 - c)", "time.step="};
const Overrides line{"grid.size=[128]", "grid.length=[24]"};

TEST(FloryHuggins, BlackAndWhiteRelaxesToThePlateaus) {
    Simulation simulation = simulate(blend + line + Overrides{"fields.c.initial=step(x - 12)"});
    EXPECT_THAT(simulation.warning(), HasSubstr("model.log_floor"));
    expect_gradient_flow(simulation, 100);
    run_to(simulation, 2000);
    EXPECT_NEAR(simulation.sample().fields[0].min, 0.07072, 1e-5);
    EXPECT_NEAR(simulation.sample().fields[0].max, 0.92928, 1e-5);
}

TEST(FloryHuggins, ADeepQuenchStaysInside) {
    Simulation simulation = simulate(
        blend + line +
        Overrides{"parameters.chi=8", "fields.c.initial=0.5 + 0.1 * sin(pi * x / 12)", "fields.c.kappa=30"});
    while (simulation.sample().time < 500) {
        simulation.advance(1);
        ASSERT_GT(simulation.sample().fields[0].min, 0);
        ASSERT_LT(simulation.sample().step, 2000);
    }
    const double plateau = simulation.sample().fields[0].min;
    EXPECT_NEAR(std::log(plateau / (1 - plateau)), -8 * (1 - 2 * plateau), 0.01);
}

TEST(FloryHuggins, SpeckleOfZerosAndOnesSurvivesInTwoDimensions) {
    Simulation simulation =
        simulate(blend + Overrides{"grid.size=[24,18]", "fields.c.initial=step(noise())"});
    expect_gradient_flow(simulation, 300);
    EXPECT_GT(simulation.sample().time, 10);
    EXPECT_GT(simulation.sample().fields[0].min, 0.03);
}

TEST(FloryHuggins, TheFloorKeepsBelowADiluteStart) {
    Simulation simulation =
        simulate(blend + line + Overrides{"fields.c.initial=1e-7 * (1 + 1e-3 * cos(pi * x / 12))"});
    EXPECT_LT(simulation.resolved().log_floor.value(), 1e-9);
    const double before = simulation.structures()[0].peak;
    run_to(simulation, 1e-6);
    EXPECT_NEAR(std::log(simulation.structures()[0].peak / before) / 2,
                -10 * std::pow(std::numbers::pi / 12, 2), 1e-3);
    EXPECT_EQ(simulation.warning(), "");
}

TEST(FloryHuggins, TheSemiImplicitSchemeFindsNoStepAtTheFloor) {
    EXPECT_THAT(
        complaint([] {
            simulate(blend + line + Overrides{"fields.c.initial=step(x - 12)", "time.scheme=semi-implicit"});
        }),
        AllOf(HasSubstr("time.scheme"), HasSubstr("adaptive")));
}

}  // namespace
}  // namespace spinodal

#include <gmock/gmock.h>

#include "engine/run/simulation/setup.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

TEST(Simulation, HowStepsAreGroupedChangesNoBit) {
    for (const char* backend : {"fft.backend=fused", "fft.backend=vkfft"}) {
        Simulation at_once = simulate({backend, "time.step=0.1"});
        Simulation in_parts = simulate({backend, "time.step=0.1"});
        at_once.advance(120);
        for (int steps = 1; steps <= 15; ++steps) in_parts.advance(steps);
        EXPECT_EQ(in_parts.fields().read(), at_once.fields().read());
        EXPECT_EQ(in_parts.sample(), at_once.sample());
    }
}

TEST(Simulation, LandsOnOutputTimesWithNoSliverOfAStep) {
    Simulation simulation = simulate({"time.step=0.1", "output.times=[0.3, 0.75]", "time.end=1.05"});
    for (const auto& [time, step] : {std::pair{0.3, 3}, {0.75, 8}, {1.05, 11}}) {
        simulation.advance(1000);
        EXPECT_EQ(simulation.sample().time, time);
        EXPECT_EQ(simulation.sample().step, step);
    }
}

TEST(Simulation, NoiseIsUniformAndFollowsTheSeed) {
    const Simulation first = simulate({"fields.c.initial=noise()"});
    EXPECT_NEAR(first.sample().fields[0].mean, 0, 0.03);
    EXPECT_NEAR(first.sample().fields[0].min, -0.998, 0.002);
    EXPECT_NEAR(first.sample().fields[0].max, 0.998, 0.002);
    EXPECT_EQ(simulate({"fields.c.initial=noise()"}).sample(), first.sample());
    EXPECT_NE(simulate({"fields.c.initial=noise()", "time.seed=2"}).sample(), first.sample());
}

TEST(Simulation, AParameterChangesWithoutARebuild) {
    const Scenario deeper = double_well({"parameters.quench=1.69", "parameters.mean=0.2"});
    ASSERT_FALSE(needs_rebuild(double_well(), deeper));
    Simulation simulation = simulate({});
    const double mean = simulation.sample().fields[0].mean;
    simulation.advance(10);
    simulation.retune(deeper);
    run_to(simulation, 60);
    EXPECT_NEAR(simulation.sample().fields[0].min, -1.3, 0.1);
    EXPECT_NEAR(simulation.sample().fields[0].mean, mean + 0.2, 1e-14);
}

TEST(Simulation, CarriesItsFieldToAnotherGrid) {
    const Overrides smooth{"grid.length=[1,1]",
                           "fields.c.initial=0.1 + 0.3*cos(2*pi*(3*x - 2*y) + 1) + 0.2*sin(2*pi*y)"};
    for (const char* size : {"grid.size=[96,64]", "grid.size=[45,27]"}) {
        Simulation moved = simulate({smooth[0], size});
        moved.continue_from(simulate(smooth));
        EXPECT_LT(
            largest_difference(moved.fields().read(), simulate({smooth[0], smooth[1], size}).fields().read()),
            1e-14)
            << size;
    }
}

TEST(Simulation, GoingToAFinerGridAndBackLosesNothing) {
    Simulation start = simulate({});
    start.advance(3);
    Simulation finer = simulate({"grid.size=[96,64]", "grid.length=[64,64]"});
    finer.continue_from(start);
    Simulation back = simulate({"time.seed=2"});
    back.continue_from(finer);
    EXPECT_LT(largest_difference(back.fields().read(), start.fields().read()), 1e-15);
    EXPECT_EQ(back.sample().time, start.sample().time);
}

TEST(Simulation, ARefusedRestartLeavesTheRunAsItWas) {
    Simulation simulation = simulate({});
    simulation.advance(5);
    const std::vector<double> before = simulation.fields().read();
    EXPECT_THAT(complaint([&] { simulation.restart(double_well({"fields.c.initial=1/x"})); }),
                HasSubstr("fields.c.initial"));
    EXPECT_EQ(simulation.fields().read(), before);
    EXPECT_EQ(simulation.sample().step, 5);
}

TEST(Simulation, AGridTooBigNamesOneThatFits) {
    EXPECT_THAT(complaint([] { simulate({"grid.size=[100000,100000,100000]"}); }),
                AllOf(HasSubstr("grid.size"), HasSubstr("largest grid that fits")));
}

}  // namespace
}  // namespace spinodal

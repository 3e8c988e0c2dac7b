#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "engine/model/reading/compilation.hpp"
#include "engine/solver/problem/stability.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

// A wave of mode (mx, my) on this box has k = (mx, my)/8.
const Overrides small_box{
    "grid.size=[24,18]",  "grid.length=[50.26548245743669, 50.26548245743669]",        "parameters.mx=0",
    "parameters.my=0",    "fields.c.initial=mean + 1e-6 * cos((mx * x + my * y) / 8)", "time.step=",
    "time.tolerance=1e-8"};

double growth_rate(const Overrides& overrides, int mx, int my, double time = 5) {
    Simulation simulation =
        simulate(small_box + overrides +
                 Overrides{fmt::format("parameters.mx={}", mx), fmt::format("parameters.my={}", my)});
    const double before = simulation.structures()[0].peak;
    run_to(simulation, time);
    return std::log(simulation.structures()[0].peak / before) / 2 / time;
}

const Overrides strained{"parameters.sigma=0",     "parameters.misfit=0", "fields.c.long_range=sigma",
                         "fields.c.misfit=misfit", "elasticity.c11=250",  "elasticity.c12=150",
                         "elasticity.c44=120"};

TEST(LongRange, LowersEveryGrowthRateBySigma) {
    for (const int m : {1, 3, 6}) {
        const double k2 = m * m / 64.0;
        EXPECT_NEAR(growth_rate(strained + Overrides{"parameters.sigma=0.05"}, m, 0), k2 * (1 - k2) - 0.05,
                    1e-6)
            << m;
    }
}

/// Cahn's moduli Y, of Acta Metall. 10 (1962), add 2ε²Y to f″.
TEST(Elasticity, WavesGrowFasterAlong10ThanAlong11) {
    const double c11 = 250, c12 = 150, c44 = 120, misfit = 0.03;
    const double y10 = (c11 + 2 * c12) * (c11 - c12) / c11;
    const double y11 = (c11 + 2 * c12) * (c11 - c12 + 6 * c44) / (2 * (c11 + c12 + 2 * c44));
    const auto rate = [&](double k2, double y) { return k2 * (1 - k2 - 2 * misfit * misfit * y); };
    const Overrides alloy = strained + Overrides{"parameters.misfit=0.03"};
    EXPECT_NEAR(growth_rate(alloy, 4, 0), rate(0.25, y10), 1e-6);
    EXPECT_NEAR(growth_rate(alloy, 0, 4), rate(0.25, y10), 1e-6);
    EXPECT_NEAR(growth_rate(alloy, 3, 3), rate(18 / 64.0, y11), 1e-6);
    EXPECT_GT(rate(0.25, y10), 2 * rate(0.25, y11));
    EXPECT_NEAR(fastest_wavenumber(equations_of(double_well(alloy)), 0, 2).value(),
                std::sqrt((1 - 2 * misfit * misfit * y10) / 2), 1e-12);
}

TEST(Elasticity, BothTermsAreInTheEnergyThatFalls) {
    const Overrides both = small_box + strained +
                           Overrides{"parameters.misfit=0.03", "parameters.sigma=0.02", "time.tolerance="};
    const Simulation wave = simulate(both + Overrides{"fields.c.initial=0.1 * cos(mx * x / 8)",
                                                      "parameters.mx=4", "fields.c.mobility=1 + 0 * my"});
    const double per_area =
        (1 - 0.01 + 3e-4 / 8) / 4 + 0.01 / 4 * (0.25 + 0.02 / 0.25 + 2 * 0.03 * 0.03 * 220);
    EXPECT_NEAR(wave.sample().energy / wave.pipeline().grid().volume(), per_area, 1e-13);
    Simulation rough = simulate(both + Overrides{"fields.c.initial=0.1 + 0.3 * noise() + 0 * mx * my"});
    expect_gradient_flow(rough, 200);
}

const char* const degenerate = "fields.c.mobility=max(0, 1 - c^2)";

TEST(Mobility, SmallWavesFeelItsValueAtTheMean) {
    const Overrides offset{degenerate, "parameters.mean=0.3"};
    const double k2 = 13 / 64.0;
    EXPECT_NEAR(growth_rate(offset, 3, 2), 0.91 * k2 * (1 - 0.27 - k2), 1e-6);
    EXPECT_NEAR(growth_rate(offset, 12, 0, 0.5), 0.91 * 2.25 * (1 - 0.27 - 2.25), 1e-4);  // Nyquist's mode.
    EXPECT_NEAR(
        growth_rate(offset + Overrides{"fields.c.order=0", "parameters.mean=1", "parameters.quench=1"}, 3, 2,
                    1),
        0, 1e-5);
}

TEST(Mobility, ADegenerateOneKeepsMassAndLosesEnergyInEveryScheme) {
    const Overrides rough =
        small_box + Overrides{degenerate, "grid.length=[24,18]", "parameters.mean=0.3",
                              "fields.c.initial=mean + 0.2 * noise() + 0 * mx * my", "time.tolerance="};
    std::vector<std::vector<double>> ends;
    for (const char* scheme : {"bdf3", "dirk2", "backward-euler"}) {
        Simulation simulation =
            simulate(rough + Overrides{fmt::format("time.scheme={}", scheme), "time.end=30"});
        run_to(simulation, 30);
        ends.push_back(simulation.fields().read());
        expect_gradient_flow(simulation, 100);
    }
    Simulation fixed = simulate(rough + Overrides{"time.step=0.003"});
    expect_gradient_flow(fixed, 10'000);
    EXPECT_LT(largest_difference(ends[1], ends[0]), 0.003);
    EXPECT_LT(largest_difference(ends[2], ends[0]), 0.1);
    EXPECT_LT(largest_difference(fixed.fields().read(), ends[0]), 0.05);
}

TEST(Schedules, EverySchemeFollowsARamp) {
    // f″ = −t/5, so over 5 units the mean drive is 1/2.
    const double k2 = 0.25;
    const Overrides ramp{"parameters.quench=t / 5", "fields.c.mobility=2"};
    const double expected = 2 * k2 * (0.5 - k2);
    EXPECT_NEAR(growth_rate(ramp, 4, 0), expected, 1e-6);
    EXPECT_NEAR(growth_rate(ramp + Overrides{"time.scheme=dirk2", "time.tolerance=", "time.step=0.05",
                                             "time.newton_tolerance=1e-15"},
                            4, 0),
                expected, 2e-5);
    EXPECT_NEAR(growth_rate(ramp + Overrides{"time.tolerance=", "time.step=0.001"}, 4, 0), expected, 2e-4);
    EXPECT_NEAR(growth_rate({"fields.c.mobility=t"}, 4, 0), 2.5 * k2 * (1 - k2), 1e-6);
}

TEST(Schedules, AdaptiveStepsDoNotLeapOverAPulse) {
    Simulation simulation = simulate(
        small_box + Overrides{"parameters.quench=1 + 3 * step(t - 5000) * step(5400 - t)", "fields.c.order=0",
                              "fields.c.initial=1 + 0 * mx * my", "time.tolerance=", "time.end=10000"});
    double highest = 0;
    while (!simulation.at_end()) {
        simulation.advance(1);
        highest = std::max(highest, simulation.sample().fields[0].mean);
    }
    EXPECT_NEAR(highest, 2, 1e-3);
    EXPECT_NEAR(simulation.sample().fields[0].mean, 1, 1e-4);
    EXPECT_LT(simulation.sample().step, 1000);
}

TEST(Schedules, ACoefficientThatLeavesItsRangeStopsTheRunByName) {
    Simulation simulation =
        simulate(small_box + Overrides{"fields.c.kappa=1 - t", "time.tolerance=", "time.step=0.01"});
    simulation.advance(50);
    EXPECT_THAT(complaint([&] { simulation.advance(100); }),
                AllOf(testing::HasSubstr("fields.c.kappa"), testing::HasSubstr("t = 1.01")));
    EXPECT_EQ(simulation.sample().time, 0.5);
    EXPECT_EQ(simulation.model().fields[0].kappa.value, 0.5);
}

}  // namespace
}  // namespace spinodal

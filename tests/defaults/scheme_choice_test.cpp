// The scheme that "auto" chooses is right for waves, for kinks, and for coefficients that vary.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "engine/solver/stepping/schemes.hpp"
#include "tests/defaults/line.hpp"

namespace spinodal {
namespace {

std::string chosen_for(const Overrides& keys) {
    return scheme_of(on_the_line(Overrides{"fields.u.initial=0.5"} + keys)).name;
}

TEST(SchemeChoice, Bdf3IsForRealSpectraWithoutKinks) {
    EXPECT_EQ(chosen_for({"model.free_energy=(u^2 - 1)^2"}), "bdf3");
    EXPECT_EQ(chosen_for({"model.free_energy=(u^2 - 1)^2", "fields.u.mobility=1 - u^2"}), "bdf3");
    EXPECT_EQ(chosen_for({"fields.u.rate=lap(u) + u - u^3 + step(t - 3)"}), "bdf3");
    for (const char* rate : {"-dx(u)", "lap(u) - u * dx(u)", "lap(u) - step(t - 7) * dx(u)", "dx(lap(u))",
                             "lap(u) - step(x - 31) * dx(u)", "max(0, lap(u))", "lap(u) - abs(u)"})
        EXPECT_EQ(chosen_for({fmt::format("fields.u.rate={}", rate)}), "dirk4") << rate;
    EXPECT_EQ(chosen_for({"fields.u.rate=w", "fields.w.rate=-u", "fields.w.initial=0"}), "dirk4");
    EXPECT_EQ(chosen_for({"model.free_energy=u^2", "fields.u.source=-dx(u)"}), "dirk4");
}

TEST(SchemeChoice, AStepAloneIsSemiImplicitWhereTheStiffPartIsConstant) {
    const std::string step = "time.step=0.1";
    EXPECT_EQ(chosen_for({step, "model.free_energy=(u^2 - 1)^2"}), "semi-implicit");
    EXPECT_EQ(chosen_for({step, "fields.u.rate=lap(u) + sin(x) * u^2"}), "semi-implicit");
    EXPECT_EQ(chosen_for({step, "model.free_energy=(u^2 - 1)^2", "fields.u.mobility=1 - u^2"}), "dirk2");
    EXPECT_EQ(chosen_for({step, "fields.u.rate=div((2 + sin(q * x)) * grad(u))"}), "dirk2");
}

TEST(SchemeChoice, NoiseTakesTheMidpointRuleUnlessEachModeHasItsOwn) {
    const Overrides thermal{"model.free_energy=u^2", "fields.u.kT=0.1"};
    EXPECT_EQ(chosen_for(thermal), "midpoint");
    EXPECT_EQ(chosen_for(thermal + Overrides{"time.step=0.1"}), "semi-implicit");
    EXPECT_EQ(chosen_for(thermal + Overrides{"time.step=0.1", "fields.u.mobility=1 + u^2"}), "midpoint");
    EXPECT_EQ(chosen_for({"time.step=0.1", "fields.u.rate=lap(u) + white()"}), "midpoint");
}

TEST(Waves, ADriftKeepsItsHeightAndItsPhaseForTenPeriods) {
    for (const auto& [height, offset] : {std::pair{1.0, 0.0}, {2e-7, 0.0}, {0.03, -4e4}}) {
        Simulation simulation = start_on_the_line({parameter("height", height), parameter("offset", offset),
                                                   "fields.u.rate=-1.7 * dx(u)",
                                                   "fields.u.initial=offset + height * cos(3 * q * x)"});
        const Profile start = profile_of(simulation);
        run_briskly_to(simulation, 10 * line_points / (3 * 1.7));
        EXPECT_LT(error_of(profile_of(simulation), start), 0.01) << height << ' ' << offset;
    }
}

const Overrides klein_gordon{"fields.u.rate=w", "fields.w.rate=lap(u) - 2.5 * u", "fields.w.initial=0",
                             "measures.twice_energy=w^2 + dx(u)^2 + 2.5 * u^2"};

TEST(Waves, AStandingWaveKeepsItsPhaseForTenPeriods) {
    Simulation simulation =
        start_on_the_line(Overrides{"fields.u.initial=1e-3 * cos(4 * q * x)"} + klein_gordon);
    const double frequency = std::sqrt(2.5 + std::pow(4 * longest_wave, 2));
    // An eighth of a period later, the field shows an error of the phase as well as one of the height.
    const double phase = 20.25 * std::numbers::pi;
    run_briskly_to(simulation, phase / frequency);
    const Profile right =
        sampled([&](double x) { return 1e-3 * std::cos(phase) * std::cos(4 * longest_wave * x); });
    EXPECT_LT(error_of(profile_of(simulation), right), 0.01);
}

TEST(Waves, KleinGordonKeepsItsEnergy) {
    Simulation simulation =
        start_on_the_line(klein_gordon + Overrides{"fields.u.initial=exp(-(x - 15)^2 / 6)"});
    const double energy = simulation.full_sample().measure("twice_energy");
    run_briskly_to(simulation, 100);
    EXPECT_NEAR(simulation.full_sample().measure("twice_energy") / energy, 1, 1e-3);
}

TEST(Kinks, ARatchetStopsAtItsHighestPoint) {
    // u follows a falling target upwards, until they meet at t = ln(1 + 20)/20, and then stays.
    const double highest = 1 - std::log(21.0) / 20;
    const Profile right = sampled([&](double x) { return highest * (2 + std::cos(longest_wave * x)); });
    for (const char* step : {"time.step=", "time.step=0.002"}) {
        Simulation simulation = start_on_the_line(
            {step, "fields.u.initial=0", "fields.u.rate=20 * max(0, (1 - t) * (2 + cos(q * x)) - u)"});
        run_briskly_to(simulation, 0.5);
        const Profile stopped = profile_of(simulation);
        EXPECT_LT(largest_difference(stopped, right), 0.01 * std::ranges::max(right)) << step;
        run_briskly_to(simulation, 3, 1300);
        EXPECT_LT(largest_difference(profile_of(simulation), stopped), 1e-12) << step;
    }
}

TEST(Kinks, DamageThatCannotHealStaysBelowItsPeak) {
    for (const char* step : {"time.step=", "time.step=0.002"}) {
        Simulation simulation = start_on_the_line({step, "fields.d.rate=60 * max(0, 9 * lap(d) - d)",
                                                   "fields.d.initial=0.8 * exp(-(x - 16)^2 / 8)"});
        const Profile start = profile_of(simulation);
        run_briskly_to(simulation, 0.4, 1000);
        const Profile end = profile_of(simulation);
        EXPECT_NEAR(std::ranges::max(end), 0.8, 1e-5) << step;
        for (int i = 0; i < line_points; ++i) EXPECT_GT(end[i], start[i] - 1e-5) << step;
        // Away from the peak it settles to the screened profile, which is a cosh about the far point.
        EXPECT_NEAR(end[6] / end[0], std::cosh(6.0 / 3), 0.01 * std::cosh(6.0 / 3)) << step;
    }
}

TEST(FixedSteps, AreNotDampedByTheLargestDiffusivity) {
    // The bump lies where D = 0.05, and spreads as a Gaussian.
    Simulation simulation = start_on_the_line(
        {"grid.size=[64]", "fields.u.rate=div((0.05 + 40 * exp(-((x - 50) / 4)^2)) * grad(u))",
         "fields.u.initial=exp(-(x - 18)^2 / 6)", "time.step=0.25"});
    run_briskly_to(simulation, 60);
    const double peak = std::sqrt(6 / (6 + 4 * 0.05 * 60));
    EXPECT_NEAR(simulation.sample().fields[0].max, peak, 0.01 * peak);
}

}  // namespace
}  // namespace spinodal

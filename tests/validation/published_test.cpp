// The quick part of docs/validation.md, which says where each reference value comes from.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

void expect_energies(Simulation& simulation, const std::vector<std::pair<double, double>>& expected,
                     double share) {
    for (const auto& [time, energy] : expected) {
        run_to(simulation, time);
        EXPECT_NEAR(simulation.sample().energy, energy, share * energy) << time;
    }
}

/// Runs until the probe changes sign, and interpolates the time.
double crossing(Simulation& simulation, std::size_t probe) {
    while (!simulation.at_end()) {
        const Sample before = simulation.sample();
        simulation.advance(1);
        const double from = before.fields[0].probes.at(probe);
        const double to = simulation.sample().fields[0].probes.at(probe);
        if (from * to <= 0) return std::lerp(before.time, simulation.sample().time, from / (from - to));
    }
    return NAN;
}

TEST(Pfhub1a, MatchesMeumappsAtTheSameStep) {
    Simulation simulation = preset("pfhub-1a", {"time.step=0.1"});
    expect_energies(simulation, {{100, 136.522}, {200, 118.154}, {500, 98.614}, {1000, 85.306}}, 5e-4);
}

TEST(Pfhub1a, TheDefaultsAreAccurateAndCheap) {
    Simulation simulation = preset("pfhub-1a");
    expect_energies(simulation, {{20, 213.3209}, {100, 137.8227}}, 1e-3);
    run_to(simulation, 1e5);
    EXPECT_LE(simulation.transforms() / 2, 15'000);
    EXPECT_EQ(simulation.warning(), "");
}

TEST(Pfhub1b, LiesAmongTheUploads) {
    Simulation simulation = preset("pfhub-1b");
    expect_energies(simulation, {{0, 319.043}}, 1e-5);
    expect_energies(simulation, {{100, 129.5}, {200, 110.5}}, 1.5 / 129.5);
}

TEST(Pfhub1c, LiesAmongTheUploads) {
    Simulation simulation = preset("pfhub-1c");
    expect_energies(simulation, {{0, 31.884}}, 1e-4);
    expect_energies(simulation, {{100, 14.2}}, 0.3 / 14.2);
}

TEST(Pfhub2a, StartsBesideTheUploads) {
    Simulation simulation = preset("pfhub-2a");
    expect_energies(simulation, {{1, 3486}}, 5e-3);
    expect_energies(simulation, {{5, 2714.8}, {10, 1996.7}}, 5e-4);
}

TEST(Pfhub2c, LiesBesideTheUploads) {
    Simulation simulation = preset("pfhub-2c");
    expect_energies(simulation, {{1, 351}, {10, 219}, {100, 74}, {1000, 63.85}}, 0.035);
}

TEST(Pfhub8a, SeedsLieOnTheRightSidesOfCritical) {
    Simulation large = preset("pfhub-8a");
    const double seed = large.sample().fields[0].mean;
    expect_energies(large, {{0, 3.6435}, {100, 3.112}}, 3e-4);
    EXPECT_GT(large.sample().fields[0].mean, 1.2 * seed);
    Simulation small = preset("pfhub-8a", {"parameters.radius=4.95"});
    run_to(small, 100);
    EXPECT_LT(small.sample().fields[0].max, 0.01);
}

TEST(Church, OneCircleVanishesOnTime) {
    Simulation simulation = preset("church-1");
    EXPECT_NEAR(crossing(simulation, 0), 48.161, 0.05);
}

TEST(Church, SevenCirclesVanishOnTime) {
    Simulation simulation = preset("church-2");
    EXPECT_NEAR(crossing(simulation, 0), 6.346, 0.02);
    EXPECT_NEAR(crossing(simulation, 1), 26.009, 0.02);
}

TEST(Church, DomainsOnALineRipenOnTime) {
    Simulation simulation = preset("church-3", {"time.tolerance=1e-6"});
    EXPECT_NEAR(crossing(simulation, 0), 8318.63, 5e-4 * 8318.63);
    Simulation by_default = preset("church-3");
    EXPECT_NEAR(crossing(by_default, 0), 8318.63, 1e-3 * 8318.63);
}

TEST(Church, BackwardEulerHasThePublishedStepControl) {
    for (const auto& [tolerance, time] : {std::pair{1e-4, 8179.8}, {1e-5, 8273.3}}) {
        Simulation simulation =
            preset("church-3", {"time.scheme=backward-euler", fmt::format("time.tolerance={}", tolerance)});
        EXPECT_NEAR(crossing(simulation, 0), time, 1e-3 * time);
    }
}

TEST(Church, EnergyDecayStartsRight) {
    Simulation simulation = preset("church-4", {"time.tolerance="});
    expect_energies(simulation, {{0, 9.838426007210}, {0.05, 5.878}}, 2e-3);
}

TEST(Fractional, HasTheConvergedEnergies) {
    for (const auto& [order, early, late] :
         {std::tuple{1.0, 3.55591, 3.55381}, {0.5, 3.56164, 3.55498}, {0.0, 2.88743, 2.39038}}) {
        Simulation simulation = preset("fractional", {fmt::format("parameters.s={}", order)});
        expect_energies(simulation, {{0, 7.41843}, {0.5, early}, {2, late}}, 5e-4);
    }
}

TEST(AllenCahn, ACircleLosesAreaAtTheRateOfCurvatureFlow) {
    Simulation simulation = preset("shrinking-circle");
    const auto squared_radius = [&](double time) {
        run_to(simulation, time);
        return 2 * std::numbers::pi * (simulation.sample().fields[0].mean + 1);
    };
    const double earlier = squared_radius(20);
    EXPECT_NEAR((earlier - squared_radius(120)) / 100, 2 * 0.1 * 0.1, 1e-4);
}

}  // namespace
}  // namespace spinodal

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "engine/model/reading/compilation.hpp"
#include "engine/solver/problem/stability.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using std::numbers::pi;

/// The factor by which a tiny wave has grown at that time.
double growth(Overrides overrides, const std::string& phase, double time) {
    overrides.push_back("fields.c.initial=1e-6*cos(" + phase + ")");
    Simulation simulation = simulate(overrides);
    const double before = simulation.structures()[0].peak;
    run_to(simulation, time);
    return std::sqrt(simulation.structures()[0].peak / before);
}

double linear_rate(double k2, double order = 1) {
    return std::pow(k2, order) * (1 - k2);
}

TEST(Growth, AxesAreNotSwapped) {
    const double found =
        growth({"grid.size=[96,64]", "grid.length=[48,20]", "time.step=0.001"}, "2*pi*(3*x/48 + 2*y/20)", 10);
    EXPECT_NEAR(found, 11.8935, 0.002 * 11.8935);
}

TEST(Growth, FollowsLinearTheoryOnOddGridsIn1dTo3d) {
    const auto squared = [](double x, double y, double z) { return 4 * pi * pi * (x * x + y * y + z * z); };
    const std::vector<std::tuple<std::string, std::string, double>> cases{
        {"[32]", "3*x/32", squared(3.0 / 32, 0, 0)},
        {"[45,27]", "4*x/45 - 2*y/27", squared(4.0 / 45, 2.0 / 27, 0)},
        {"[12,10,9]", "x/12 - z/9", squared(1.0 / 12, 0, 1.0 / 9)}};
    for (const auto& [size, turns, k2] : cases) {
        const double found = growth({"grid.size=" + size, "time.step=0.001"}, "2*pi*(" + turns + ")", 1);
        EXPECT_NEAR(std::log(found), linear_rate(k2), 1e-3 * linear_rate(k2)) << size;
    }
}

TEST(Growth, OneStepIsTheStatedFormulaForAnyOrder) {
    const double k2 = std::pow(2 * pi * 5 / 64, 2);
    for (const double order : {0.0, 0.5, 1.0}) {
        const double a = 0.5 * 3 * std::pow(k2, order);
        const double found = growth({fmt::format("fields.c.order={}", order), "fields.c.mobility=3",
                                     "fields.c.kappa=2", "time.step=0.5", "time.stabilizer=1.5"},
                                    "2*pi*(3*x + 4*y)/64", 0.5);
        EXPECT_NEAR(found, (1 + a * (1 + 1.5)) / (1 + a * (2 * k2 + 1.5)), 1e-10) << order;
    }
}

TEST(Growth, TheMarkedWavenumberIsTheFastest) {
    for (const double order : {0.5, 1.0}) {
        const double k =
            fastest_wavenumber(equations_of(double_well({fmt::format("fields.c.order={}", order)})), 0, 2)
                .value();
        EXPECT_NEAR(linear_rate(k * k + 1e-6, order), linear_rate(k * k - 1e-6, order), 1e-14);
    }
    EXPECT_FALSE(fastest_wavenumber(equations_of(double_well()), 0.6, 2));
}

TEST(Interface, RelaxesToTheTanhProfile) {
    Simulation simulation = simulate({"grid.length=[32,32]", "time.step=0.1", "time.stabilizer=1",
                                      "fields.c.initial=tanh(8 - abs(x - 16))"});
    run_to(simulation, 300);
    const std::vector<double> field = simulation.fields().read();
    for (int i = 0; i < 64; ++i)
        EXPECT_NEAR(field[i], std::tanh((8 - std::abs(i / 2.0 - 16)) / std::sqrt(2)), 1e-4) << i;
    EXPECT_NEAR(simulation.sample().energy / (2 * 32), 2 * std::sqrt(2) / 3, 1e-6);  // The surface tension.
}

TEST(Conservation, MassHoldsToRoundOffAndTheEnergyFalls) {
    for (const Overrides& variant :
         {Overrides{}, {"grid.size=[45,27]"}, {"grid.size=[12,10,9]"}, {"fields.c.order=0.5"}}) {
        Overrides overrides{"parameters.mean=0.3", "time.step=0.1"};
        overrides.insert(overrides.end(), variant.begin(), variant.end());
        Simulation simulation = simulate(overrides);
        const Sample first = simulation.sample();
        while (simulation.sample().step < 10'000) {
            const Sample before = simulation.sample();
            simulation.advance(1 + before.step / 20);
            ASSERT_LE(simulation.sample().energy, before.energy * (1 + 1e-14));
            ASSERT_NEAR(simulation.sample().fields[0].mean, first.fields[0].mean, 1e-14);
        }
        EXPECT_LT(simulation.sample().energy, 0.95 * first.energy);
    }
}

TEST(Conservation, TheAutomaticStepIsSafeInADeepQuench) {
    Simulation simulation = simulate({"time.scheme=semi-implicit", "time.step=", "parameters.quench=9",
                                      "grid.length=[20,20]", "fields.c.mobility=50"});
    for (int i = 0; i < 50; ++i) simulation.advance(20);
    EXPECT_EQ(simulation.warning(), "");
    EXPECT_NEAR(simulation.sample().fields[0].max, 3, 0.5);
}

TEST(Backends, AgreeWithEachOtherAndAcrossPrecisions) {
    const auto field_from = [](const char* choice) {
        Simulation simulation = simulate({choice, "time.step=0.1"});
        run_to(simulation, 30);
        EXPECT_GT(simulation.sample().fields[0].max, 0.8);
        return simulation.fields().read();
    };
    const std::vector<double> fused = field_from("fft.backend=fused");
    EXPECT_LT(largest_difference(field_from("fft.backend=vkfft"), fused), 1e-12);
    EXPECT_LT(largest_difference(field_from("fft.precision=single"), fused), 1e-4);
}

TEST(Faults, NothingBlowsUpLate) {
    for (const char* choice : {"fft.backend=fused", "fft.backend=vkfft", "fft.precision=single"}) {
        Simulation simulation = simulate({choice, "time.step=0.1", "fields.c.initial=0.05 + 0.01*noise()"});
        run_to(simulation, 600);
        EXPECT_NEAR(simulation.sample().fields[0].max, 1, 0.1) << choice;
        EXPECT_NEAR(simulation.sample().fields[0].min, -1, 0.1) << choice;
    }
}

TEST(Faults, AnOddGridKeepsADiscSymmetric) {
    Simulation simulation =
        simulate({"grid.size=[45,27]", "fields.c.initial=2*step(60 - (x-22)^2 - (y-13)^2) - 1"});
    run_to(simulation, 5);
    const std::vector<double> field = simulation.fields().read();
    for (int cell = 0; cell < 45 * 27; ++cell) {
        ASSERT_NEAR(field[cell], field[cell / 45 * 45 + 44 - cell % 45], 1e-12);
        ASSERT_NEAR(field[cell], field[(26 - cell / 45) * 45 + cell % 45], 1e-12);
    }
}

TEST(Faults, TheHalfRuleRemovesAliasing) {
    // The cube of mode m holds 3m, which 32 points take for 32 − 3m.
    const auto alias = [](int mode, const std::string& rule) {
        Simulation simulation = simulate({"grid.size=[32]", "fft.dealias=" + rule,
                                          fmt::format("fields.c.initial=cos(2*pi*{}*x/32)", mode)});
        simulation.advance(1);
        return std::sqrt(simulation.structures()[0].s[32 - 3 * mode - 1] / 32);
    };
    EXPECT_GT(alias(10, "none"), 1e-5);
    EXPECT_GT(alias(10, "two-thirds"), 1e-5);
    EXPECT_LT(alias(10, "half"), 1e-14);
    EXPECT_GT(alias(7, "none"), 1e-5);
    EXPECT_LT(alias(7, "half"), 1e-14);
}

TEST(Faults, ABlowUpStopsOnTheLastGoodState) {
    Simulation simulation = simulate({"time.step=100"});
    EXPECT_THAT(complaint([&] { simulation.advance(1000); }),
                AllOf(testing::HasSubstr("blew up"), testing::HasSubstr("time.step")));
    EXPECT_LT(largest_difference(simulation.fields().read(), std::vector(4096, 0.0)), 2);

    simulation.retune(double_well({"time.step=0.1"}));
    simulation.advance(500);
    EXPECT_NEAR(simulation.sample().fields[0].max, 1, 0.1);
}

}  // namespace
}  // namespace spinodal

// The typed presets, each against a right answer. docs/validation.md says where those come from.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using std::numbers::pi;

Overrides line(int points, double length) {
    return {fmt::format("grid.size=[{}]", points), fmt::format("grid.length=[{}]", length)};
}

double measure_at(Simulation& simulation, double time, const std::string& name) {
    run_to(simulation, time);
    return simulation.full_sample().measure(name);
}

/// Where the values first fall below 0, counted from a wall.
double edge(const std::vector<double>& values, double spacing) {
    const auto outside = std::ranges::find_if(values, [](double u) { return u < 0; });
    return spacing *
           (static_cast<double>(outside - values.begin()) - 0.5 + outside[-1] / (outside[-1] - *outside));
}

TEST(ActiveDroplets, AReactionAboutTheMeanIsTheLongRangeTerm) {
    const Overrides start =
        line(64, 64) + Overrides{"fields.c.initial=balance + 0.3 * cos(pi * x / 8) + 0.1 * sin(pi * x / 32)",
                                 "time.tolerance=1e-8"};
    Simulation reacting = preset("active-droplets", start);
    Simulation copolymer =
        preset("active-droplets", start + Overrides{"fields.c.source=", "fields.c.long_range=reaction"});
    for (Simulation* simulation : {&reacting, &copolymer}) run_to(*simulation, 100);
    EXPECT_LT(largest_difference(reacting.fields().read(), copolymer.fields().read()), 1e-5);
}

TEST(DISABLED_Many, ALoneActiveDropletSettlesAtItsRadius) {
    // A quarter of a square with the area of the reference's disc.
    Simulation simulation =
        preset("active-droplets",
               {"grid.length=[237.5,237.5]", "grid.boundary=no-flux", "parameters.reaction=1e-3",
                "parameters.balance=-0.7",
                "fields.c.initial=balance + 0.85 * (1 - tanh((sqrt(x^2 + y^2) - 20) / sqrt(2)))"});
    run_to(simulation, 5e4);
    EXPECT_NEAR(edge(simulation.fields().read(0, 256), 237.5 / 256), 21.37, 0.05);
}

TEST(Nonreciprocal, AWaveTravelsAtItsExactSpeed) {
    Simulation simulation = preset(
        "nonreciprocal",
        line(32, 5 * pi) + Overrides{"fields.a.initial=sqrt(0.84) * cos(0.4 * x)",
                                     "fields.b.initial=sqrt(0.84) * sin(0.4 * x)",
                                     "measures.error=abs(a - sqrt(0.84) * cos(0.4 * x - 0.16 * alpha * t))"});
    EXPECT_LT(measure_at(simulation, 100, "error"), 1e-3);
}

TEST(ActiveModelB, FlatPhasesLeaveTheCommonTangent) {
    Simulation simulation =
        preset("active-model-b", line(256, 80) + Overrides{"fields.c.initial=tanh(5 * cos(pi * x / 40))"});
    run_to(simulation, 2e4);
    EXPECT_NEAR(simulation.sample().fields[0].min, -0.929759, 2e-6);
    EXPECT_NEAR(simulation.sample().fields[0].max, 1.057890, 2e-6);
}

TEST(PhaseFieldCrystal, HasTheEnergyAndThePotentialOfItsHexagons) {
    const double width = 4 * pi / std::sqrt(3);
    Simulation simulation = preset(
        "phase-field-crystal",
        {"grid.size=[18,30]", fmt::format("grid.length=[{},{}]", width, 4 * pi), "measures.potential=mu(psi)",
         "fields.psi.initial=mean + 0.3 * cos(sqrt(3) * x / 2) * cos(y / 2) + 0.15 * cos(y)"});
    EXPECT_NEAR(measure_at(simulation, 2000, "potential"), -0.252487, 1e-6);
    EXPECT_NEAR(simulation.sample().energy / (width * 4 * pi), 0.0209674, 1e-7);
}

TEST(SwiftHohenberg, RollsReachTheirAmplitude) {
    Simulation simulation = preset(
        "swift-hohenberg", line(32, 2 * pi) + Overrides{"parameters.r=0.1", "fields.u.initial=0.1 * cos(x)",
                                                        "measures.first=2 * u * cos(x)"});
    EXPECT_NEAR(measure_at(simulation, 500, "first"), 0.365243, 1e-6);
}

TEST(GrayScott, ASmallWaveGrowsAtTheEigenvalueOfItsMatrix) {
    const double feed = 0.04, loss = 0.04 + 0.0595, k2 = std::pow(2 * pi / 0.1, 2);
    const double u = (1 - std::sqrt(1 - 4 * loss * loss / feed)) / 2, v = loss / u;
    const double uu = -2e-5 * k2 - v * v - feed, vv = -1e-5 * k2 + loss;
    const double growth = (uu + vv) / 2 + std::sqrt(std::pow((uu - vv) / 2, 2) - 2 * loss * v * v);
    Simulation simulation =
        preset("gray-scott",
               line(32, 0.1) + Overrides{"parameters.feed=0.04", "parameters.removal=0.0595",
                                         fmt::format("fields.u.initial={}", u),
                                         fmt::format("fields.v.initial={} + 1e-6 * cos(20 * pi * x)", v),
                                         "measures.wave=v * cos(20 * pi * x)"});
    const double earlier = measure_at(simulation, 200, "wave");
    ASSERT_GT(growth, 0);
    EXPECT_NEAR(std::log(measure_at(simulation, 300, "wave") / earlier) / 100, growth, 0.01 * growth);
}

TEST(KuramotoSivashinsky, MatchesTheReferenceAtTheDefaultAndAtATightTolerance) {
    for (const auto& [tolerance, allowed] :
         {std::pair{"time.tolerance=", 2e-3}, {"time.tolerance=1e-10", 1e-6}}) {
        Simulation simulation = preset("kuramoto-sivashinsky", {tolerance});
        EXPECT_NEAR(std::sqrt(measure_at(simulation, 30, "intensity")), 0.4981363, allowed);
        EXPECT_NEAR(simulation.fields().read(0, 1)[0], 0.3111986, allowed);
        run_to(simulation, simulation.scenario().tolerance ? 31 : 500);
        EXPECT_LT(simulation.sample().extent(), 4);
        EXPECT_NEAR(simulation.sample().fields[0].mean, 0, 1e-15);
    }
}

TEST(FloryHugginsTernary, SmallWavesOfAnyPairGrowAlike) {
    // Both eigenvalues of −q² M (H + K q²) are −q² (3 − χ + κ q²).
    Simulation simulation = preset("flory-huggins-ternary",
                                   line(32, 10 * pi) + Overrides{"fields.a.initial=1 / 3 + 1e-6 * cos(x / 5)",
                                                                 "fields.b.initial=1 / 3 + 1e-6 * sin(x / 5)",
                                                                 "measures.first=2e6 * a * cos(x / 5)",
                                                                 "measures.third=-2e6 * c * sin(x / 5)"});
    const double grown = std::exp(100 * 0.04 * (0.4 - 3 * 0.04));
    EXPECT_NEAR(measure_at(simulation, 100, "first") / grown, 1, 2e-3);
    EXPECT_NEAR(simulation.full_sample().measure("third") / grown, 1, 2e-3);
}

TEST(TemperatureGradient, TheColdWallHoldsAnAiryMode) {
    Simulation simulation =
        preset("temperature-gradient",
               line(256, 256) + Overrides{"grid.boundary=no-flux", "fields.c.order=0",
                                          "fields.c.initial=1e-60 * exp(-x^2 / 50)", "time.tolerance=1e-7"});
    run_to(simulation, 80);
    const double earlier = simulation.sample().fields[0].max;
    run_to(simulation, 90);
    const double first_zero_of_slope = 1.018792972;
    EXPECT_NEAR(std::log(simulation.sample().fields[0].max / earlier) / 10,
                1 - first_zero_of_slope * std::cbrt(std::pow(1.4 / 256, 2)), 1e-3);
}

TEST(LiFePO4, FillsAtItsCurrentAndRelaxesAlongItsChannels) {
    Simulation simulation =
        preset("lifepo4",
               {"grid.size=[64,24]", "grid.length=[128,48]", "measures.along=c * (y - 24)",
                "measures.sideways=c * (x - 64)",
                "fields.c.initial=0.05 + 0.01 * sin(pi * (y - 24) / 44) + 0.01 * sin(pi * (x - 64) / 124)"});
    const Sample start = simulation.full_sample();
    EXPECT_NEAR(measure_at(simulation, 200, "filling") - start.measure("filling"), 200 * 1e-4, 1e-6);
    EXPECT_LT(simulation.full_sample().measure("along"), 0.05 * start.measure("along"));
    EXPECT_GT(simulation.full_sample().measure("sideways"), 0.9 * start.measure("sideways"));
}

TEST(Pfhub3, TheTipAndTheSolidGrowAsInTheReference) {
    Simulation simulation = preset("pfhub-3", {"grid.size=[160,160]", "grid.length=[128,128]"});
    run_to(simulation, 25);
    EXPECT_NEAR(edge(simulation.fields().read(0, 160), 0.8), 19.97, 0.03);
    EXPECT_NEAR(simulation.full_sample().measure("solid_fraction") * 128 * 128, 295.0, 0.3);
}

TEST(Pfhub7, HasTheErrorOfItsGrid) {
    const auto error = [](const char* derivatives) {
        Simulation simulation = preset("pfhub-7", {"grid.size=[128,64]", derivatives});
        return std::sqrt(0.5 * measure_at(simulation, 8, "squared_error"));
    };
    EXPECT_NEAR(error("grid.derivatives=spectral"), 4.2e-4, 0.3e-4);
    EXPECT_LT(error("grid.derivatives=auto"), 2 * 4.2e-4);
}

TEST(Pfhub8b, HasAvramisExponent) {
    Simulation simulation = preset("pfhub-8b", {"time.tolerance=1e-3"});
    const double early = -std::log(1 - measure_at(simulation, 20, "solid_fraction"));
    EXPECT_NEAR(std::log2(-std::log(1 - measure_at(simulation, 40, "solid_fraction")) / early), 2, 0.15);
}

}  // namespace
}  // namespace spinodal

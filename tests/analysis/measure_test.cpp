#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "engine/analysis/field_sampler.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using std::numbers::pi;

TEST(Meter, LengthHasNoStrayFactorOfTwoPi) {
    for (const char* wave : {"fields.c.initial=0.1*cos(2*pi*x/16)", "fields.c.initial=0.1*sin(2*pi*y/16)"}) {
        const Simulation simulation = simulate({wave});
        const StructureFactor& structure = simulation.structures()[0];
        EXPECT_NEAR(structure.k[std::ranges::max_element(structure.s) - structure.s.begin()], 0.392699, 1e-6);
        EXPECT_NEAR(simulation.sample().fields[0].length.value(), 16, 1e-9);
        // Two modes share the variance of 0.005.
        EXPECT_NEAR(2 * structure.peak / (64 * 64), 0.005, 1e-15);
    }
}

TEST(Meter, TheCorrelationLengthIsThatOfTheSumOverAllModes) {
    // Within one shell, in several, and in the corner of the spectrum beyond the last shell.
    using Waves = std::vector<std::array<double, 3>>;
    for (const Waves& waves : {Waves{{1, 1, 1}},
                               {{1, 0, 1}, {1, 1, 2}},
                               {{3, 1, 1}, {2, 2, 1}, {3, 0, 2}, {5, 4, 1}},
                               {{9, 2, 1}, {30, 29, 1}}}) {
        std::string field = "fields.c.initial=0";
        for (const auto& [mx, my, height] : waves)
            field += fmt::format(" + {} * cos(pi * ({} * x + {} * y) / 32)", height / 10, mx, my);
        const auto correlation = [&](double r) {
            double sum = 0;
            for (const auto& [mx, my, height] : waves)
                sum += height * height * j0(std::hypot(mx, my) * pi / 32 * r);
            return sum;
        };
        double zero = 0;
        while (correlation(zero) > 0) zero += 1e-4;
        EXPECT_NEAR(simulate({field}).full_sample().fields[0].correlation_length.value(), zero, 2e-4)
            << field;
    }
}

TEST(Meter, ReadsEachOfManyProbes) {
    Scenario scenario = double_well({"fields.c.initial=(x + 64 * y) / 4096"});
    for (int i = 0; i < 100'000; ++i) scenario.probes.push_back({i % 64 * 1.0, std::floor(i % 4096 / 64.0)});
    const std::vector<double> probes = Simulation(test_context(), scenario).sample().fields[0].probes;
    ASSERT_EQ(probes.size(), scenario.probes.size());
    for (std::size_t i = 0; i < probes.size(); ++i) ASSERT_NEAR(probes[i] * 4096, i % 4096, 1e-9);
}

TEST(Meter, EnergyOfAWaveIsExact) {
    const Sample sample =
        simulate({"fields.c.initial=0.5*cos(2*pi*(x/16 + y/32))", "fields.c.kappa=3"}).sample();
    const double k2 = 4 * pi * pi * (1.0 / 256 + 1.0 / 1024);
    const double bulk = (0.0625 * 3 / 8 - 0.25 + 1) / 4;
    EXPECT_NEAR(sample.energy / 4096, bulk + 1.5 * k2 * 0.125, 1e-14);
    EXPECT_NEAR(sample.fields[0].min, -0.5, 1e-14);
    EXPECT_NEAR(sample.fields[0].max, 0.5, 1e-14);
}

TEST(Meter, GradientEnergyCountsTheNyquistModeOnce) {
    const double bulk = std::pow(0.01 - 1, 2) / 4;
    for (const char* wave : {"fields.c.initial=0.1*cos(pi*x)", "fields.c.initial=0.1*cos(pi*y)"}) {
        EXPECT_NEAR(simulate({wave}).sample().energy / 4096, bulk + pi * pi * 0.01 / 2, 1e-14);
    }
}

TEST(Meter, AnImpulseHasAFlatStructureFactorOnAnyGrid) {
    for (const char* size :
         {"grid.size=[64,64]", "grid.size=[45,27]", "grid.size=[12,10,9]", "grid.size=[32]"}) {
        const Simulation simulation = simulate({size, "fields.c.initial=step(0.5 - x - y - z)"});
        const double flat = 1.0 / static_cast<double>(simulation.pipeline().grid().cells());
        EXPECT_THAT(
            simulation.structures()[0].s,
            testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::DoubleNear(flat, 1e-14))))
            << size;
    }
}

TEST(Meter, AUniformFieldHasNoLength) {
    EXPECT_FALSE(simulate({"fields.c.initial=0.3", "grid.size=[45,27]"}).sample().fields[0].length);
}

TEST(Meter, ProbesReadTheNearestPoint) {
    const Sample sample =
        simulate({"fields.c.initial=(x + 100*y)/1e4", "grid.origin=[-10, 0]", "output.probes=[[3.4, 7.6]]"})
            .sample();
    EXPECT_NEAR(sample.fields[0].probes.at(0), 0.0803, 1e-14);
}

TEST(FieldSampler, SlicesAlongEachAxis) {
    const Simulation simulation =
        simulate({"grid.size=[12,10,9]", "fields.c.initial=(x + 100*y + 1e4*z)/1e5"});
    FieldSampler sampler(simulation.pipeline());
    const std::array expected{3 + 200 + 5e4, 2 + 300 + 5e4, 2 + 500 + 3e4};
    for (int normal = 0; normal < 3; ++normal) {
        const Picture point =
            sampler.read(Quantity::field, {simulation.fields()}, {normal, 3}, {{2, 5}, {1, 1}, {1, 1}});
        EXPECT_NEAR(point.values[0] * 1e5, expected.at(normal), 0.01);
    }
}

TEST(FieldSampler, AveragesAndWrapsRound) {
    const Simulation simulation = simulate({"fields.c.initial=x/100"});
    const Picture picture = FieldSampler(simulation.pipeline())
                                .read(Quantity::field, {simulation.fields()}, {}, {{62, 0}, {4, 2}, {2, 1}});
    EXPECT_LT(largest_difference(picture.values, {0.625, 0.005}), 1e-7);
}

TEST(FieldSampler, CentresTheSpectrumOnEvenAndOddGrids) {
    for (const auto& [nx, ny] : {std::pair{64, 64}, std::pair{45, 27}}) {
        const Simulation simulation =
            simulate({"grid.size=[" + std::to_string(nx) + "," + std::to_string(ny) + "]",
                      "grid.length=[1,1]", "fields.c.initial=0.2*cos(2*pi*(3*x - 2*y))"});
        const Picture power =
            FieldSampler(simulation.pipeline())
                .read(Quantity::power, {simulation.spectra()}, {}, {{0, 0}, {nx, ny}, {nx, ny}});
        EXPECT_NEAR(power.values[(ny / 2 - 2) * nx + nx / 2 + 3], -2, 1e-6);
        EXPECT_NEAR(power.values[(ny / 2 + 2) * nx + nx / 2 - 3], -2, 1e-6);
        EXPECT_EQ(std::ranges::count_if(power.values, [](double value) { return value > -20; }), 2);
    }
}

}  // namespace
}  // namespace spinodal

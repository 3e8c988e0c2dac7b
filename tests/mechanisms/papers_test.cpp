#include "tests/surroundings/probing.hpp"

namespace spinodal {
namespace {

Overrides on_a_line(int points, double length) {
    return {fmt::format("grid.size=[{}]", points), fmt::format("grid.length=[{}]", length), "grid.origin=[0]",
            "grid.boundary=no-flux"};
}

TEST(PaperModels, KimKimSuzukiHasItsPhasesAndATensionThatIgnoresThem) {
    Simulation simulation =
        start("kim-kim-suzuki",
              on_a_line(128, 32) + Overrides{"definitions.seeds=(1 + tanh(x - 16)) / 2", "time.end=1e4"});
    run_to(simulation, 1e4);
    const double dilute = 1 / (1 + std::exp(2));
    EXPECT_NEAR(simulation.sample().fields[0].min, dilute, 1e-5);
    EXPECT_NEAR(simulation.sample().fields[0].max, 1 - dilute, 1e-5);
    EXPECT_NEAR(simulation.sample().energy - 32 * std::log(1 - dilute), std::sqrt(2 * 2.0) / 6, 1e-4);
}

TEST(PaperModels, KarmasSteadyFrontKeepsThePartitionAndTheDiffusionLength) {
    Simulation simulation =
        start("karma-alloy",
              on_a_line(1024, 512) + Overrides{"parameters.ripple=0", "parameters.lT=20", "time.end=3000"});
    run_to(simulation, 3000);
    const std::vector<double> c = values_of(simulation, "c");
    const auto front =
        std::ranges::count_if(values_of(simulation, "phi"), [](double phi) { return phi > 0; });
    const double excess = c[front + 20] - 0.3;
    EXPECT_NEAR(c[front - 20], 0.3, 2e-3);
    EXPECT_NEAR(20 / std::log(excess / (c[front + 60] - 0.3)), 2 / 0.12, 0.2);
    EXPECT_NEAR(c[front - 20] / (0.3 + excess * std::exp(10.25 * 0.12 / 2)), 0.3, 8e-3);
}

/// Between two walls the junction travels, and its boundaries meet the walls at right angles. Young's angle
/// then sets their speed, which is the mobility times the tension times the angle over the half width.
TEST(PaperModels, SteinbachsJunctionTravelsAsYoungsAnglesSay) {
    for (const double tension : {1.0, 1.4}) {
        Simulation simulation = start(
            "triple-junction", {fmt::format("tables.sigma=[[0, 1, 1], [1, 0, {0}], [1, {0}, 0]]", tension)});
        run_to(simulation, 900);
        const double before = simulation.sample().fields[0].mean;
        run_to(simulation, 1000);
        const double mobility = 4 * 10 / (pi * pi);
        EXPECT_NEAR((simulation.sample().fields[0].mean - before) * 128 / 100 /
                        (mobility * std::asin(tension / 2) / 64),
                    1, 0.06);
    }
}

TEST(PaperModels, ReadShockleyBoundariesCostWhatTheirAngleSays) {
    const auto tension = [](double degrees) {
        Simulation simulation =
            start("read-shockley",
                  on_a_line(256, 64) + Overrides{"fields.g.initial=voronoi(2)", "parameters.pinning=0",
                                                 fmt::format("definitions.angle(n)={} * n", degrees)});
        run_to(simulation, 100);
        return simulation.sample().energy;
    };
    EXPECT_NEAR(tension(30), std::sqrt(2) / 3, 2e-3);
    EXPECT_NEAR(tension(6) / tension(30), 0.4 * (1 - std::log(0.4)), 0.015);
}

TEST(PaperModels, ABarStaysWholeUpToItsStrength) {
    Simulation simulation =
        start("fracture", {"grid.size=[16, 16]", "grid.length=[16, 16]", "fields.d.initial=0",
                           "time.stop=maximum(d) - 1e-5", "time.end=400"});
    run_to(simulation, 250);
    EXPECT_EQ(simulation.sample().fields[0].max, 0);
    run_to(simulation, 400);
    EXPECT_NEAR(measure(simulation, "load"), std::sqrt(3.0 / (8 * 3)), 1e-3);
}

/// The table has three groups, whose members end up together.
TEST(PaperModels, TenComponentsSortThemselvesAsTheirTableSays) {
    Simulation simulation = start(
        "condensate", on_a_line(96, 96) + Overrides{"measures.alike=c1 * c4", "measures.unlike=c1 * c2"});
    expect_gradient_flow(simulation, 30);
    run_to(simulation, 600);
    EXPECT_GT(measure(simulation, "alike"), 1.5 * 0.095 * 0.095);
    EXPECT_LT(measure(simulation, "unlike"), 0.7 * 0.095 * 0.095);
}

TEST(PaperModels, ABatteryThatFillsEvenlyHasButlerAndVolmersVoltage) {
    Simulation simulation =
        start("battery", on_a_line(64, 64) + Overrides{"parameters.current=1", "fields.c.initial=0.2"});
    while (!simulation.at_end()) simulation.advance(10);
    const double mu = std::log(0.6 / 0.4) + 3 * (1 - 2 * 0.6);
    EXPECT_NEAR(simulation.clock().time(), 0.4, 1e-6);
    EXPECT_NEAR(measure(simulation, "voltage"), -mu - 2 * std::asinh(1 / (2 * 0.4 * std::exp(mu / 2))), 1e-6);
}

TEST(PaperModels, TheDoubleLayerOfTheElectrodeIsGouyAndChapmans) {
    Simulation simulation = start("double-layer", {});
    run_to(simulation, 1);
    EXPECT_NEAR(values_of(simulation, "psi")[10], 4 * std::atanh(std::tanh(1) * std::exp(-1.05)), 0.01);
}

}  // namespace
}  // namespace spinodal

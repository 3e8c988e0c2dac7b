#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "engine/io/results/checkpoint.hpp"
#include "tests/support/files.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

const Overrides blend{"parameters.chi=3",
                      "model.free_energy=c * ln(c) + (1 - c) * ln(1 - c) + chi * c * (1 - c)", "time.step="};
const Overrides line{"grid.size=[128]", "grid.length=[24]"};

TEST(FloryHuggins, BlackAndWhiteRelaxesToThePlateaus) {
    Simulation simulation = simulate(blend + line + Overrides{"fields.c.initial=step(x - 12)"});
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

TEST(FloryHuggins, AWaveOnADiluteStartDecaysAtItsRate) {
    Simulation simulation =
        simulate(blend + line + Overrides{"fields.c.initial=1e-7 * (1 + 1e-3 * cos(pi * x / 12))"});
    const double before = simulation.structures()[0].peak;
    run_to(simulation, 1e-6);
    EXPECT_NEAR(std::log(simulation.structures()[0].peak / before) / 2,
                -10 * std::pow(std::numbers::pi / 12, 2), 1e-3);
    EXPECT_EQ(simulation.warning(), "");
}

TEST(FloryHuggins, TheSemiImplicitSchemeFindsNoStepAtTheLimit) {
    EXPECT_THAT(
        complaint([] {
            simulate(blend + line + Overrides{"fields.c.initial=step(x - 12)", "time.scheme=semi-implicit"});
        }),
        AllOf(HasSubstr("time.scheme"), HasSubstr("adaptive")));
}

/// The two phases of long chains in a solvent, from the equality of their potentials and their pressures.
std::pair<double, double> solution_phases(double length, double chi) {
    const auto potential = [&](double c) { return std::log(c) / length - std::log1p(-c) - 2 * chi * c; };
    const auto pressure = [&](double c) { return c / length - c - std::log1p(-c) - chi * c * c; };
    double dilute = 0;
    double rich = 0.9;
    for (int i = 0; i < 100; ++i) {
        rich -= (pressure(rich) - pressure(dilute)) / (1 / length - 1 + 1 / (1 - rich) - 2 * chi * rich);
        if (i < 20) continue;
        dilute = std::exp(length * (potential(rich) + std::log1p(-dilute) + 2 * chi * dilute));
    }
    return {dilute, rich};
}

const Overrides solution{"grid.size=[128]",
                         "grid.length=[24]",
                         "grid.boundary=no-flux",
                         "parameters.chi=1.1",
                         "parameters.N=70",
                         "model.free_energy=c * ln(c) / N + (1 - c) * ln(1 - c) + chi * c * (1 - c)",
                         "fields.c.initial=0.4 + 0.3 * tanh(x - 12)"};

void run_inside(Simulation& simulation, double end) {
    simulation.pause_at(end);
    while (!simulation.at_pause()) {
        simulation.advance(1);
        ASSERT_GT(simulation.sample().fields[0].min, 0) << simulation.sample().time;
    }
}

TEST(DilutePhase, IsRightToAHundredthOfItself) {
    for (const double chi : {0.9, 1.1}) {
        Simulation simulation(test_context(),
                              typed(solution + Overrides{fmt::format("parameters.chi={}", chi)}));
        run_inside(simulation, 1e5);
        const auto [dilute, rich] = solution_phases(70, chi);
        const FieldFigures& field = simulation.sample().fields[0];
        EXPECT_NEAR(field.min / dilute, 1, 0.01) << dilute;
        EXPECT_NEAR(field.max, rich, 1e-3);
        EXPECT_NEAR(field.mean, 0.4, 1e-13);
    }
}

/// None of these changes the phases of a flat interface by as much as a thousandth.
TEST(DilutePhase, IsAsRightWithTermsThatNeedTheWholeBox) {
    const Overrides strip{"grid.size=[128,2]", "grid.length=[24,0.375]", "grid.boundary=periodic",
                          "fields.c.initial=0.4 + 0.3 * tanh(6 - abs(x - 12))"};
    for (const Overrides& term :
         std::vector<Overrides>{{"fields.c.long_range=1e-7"},
                                {"fields.c.source=1e-3 * lap(filter(c^2 * (1 - c), exp(-k^2))) * exp(-t)"},
                                strip + Overrides{"flow.viscosity=1"},
                                strip + Overrides{"fields.c.misfit=1e-4 * c", "elasticity.c11=2",
                                                  "elasticity.c12=1", "elasticity.c44=1"}}) {
        Simulation simulation(test_context(), typed(solution + term));
        run_inside(simulation, 1e4);
        EXPECT_NEAR(simulation.sample().fields[0].min / solution_phases(70, 1.1).first, 1, 0.01)
            << term.back();
    }
}

TEST(DilutePhase, OneBelowRoundOffStaysInside) {
    Simulation simulation(test_context(), typed(solution + Overrides{"parameters.N=700"}));
    run_inside(simulation, 30);
    EXPECT_LT(simulation.sample().fields[0].min, 1e-14);
    EXPECT_NEAR(simulation.sample().fields[0].mean, 0.4, 1e-11);
}

TEST(DilutePhase, ResumesBitForBit) {
    Simulation whole(test_context(), typed(solution));
    whole.advance(90);
    ASSERT_LT(whole.sample().fields[0].min, 1e-3);
    Simulation resumed(test_context(), whole.keep(true));
    for (Simulation* simulation : {&whole, &resumed}) simulation->advance(20);
    EXPECT_EQ(resumed.fields().read(), whole.fields().read());
}

TEST(DilutePhase, AnIdealSoluteDiffusesWhateverItsUnits) {
    for (const double amount : {3e-7, 1e12}) {
        Simulation simulation(
            test_context(),
            typed({"grid.size=[128]", "grid.length=[24]", "grid.boundary=no-flux",
                   fmt::format("parameters.A={}", amount), "model.free_energy=c * ln(c)",
                   "fields.c.initial=A * exp(-(x - 12)^2 / 2)", "fields.c.kappa=0", "fields.c.mobility=2 * c",
                   "measures.error=abs(c / A - exp(-(x - 12)^2 / (2 + 8 * t)) / sqrt(1 + 4 * t))"}));
        run_inside(simulation, 2);
        EXPECT_NEAR(simulation.sample().fields[0].max / amount, 1.0 / 3, 1e-3);
        EXPECT_LT(simulation.full_sample().measure("error"), 2e-4);
    }
}

TEST(DilutePhase, ACheckpointThatHadLeftTheDomainComesBackToIt) {
    const Checkpoint kept =
        read_checkpoint(source_path("tests/fixtures/format-1/changed/log-floor/checkpoint.h5").toStdString());
    ASSERT_LT(kept.rows.back().sample.fields[0].min, -1e-4);
    Simulation simulation(test_context(), *kept.snapshot);
    run_to(simulation, 5000);
    EXPECT_NEAR(simulation.sample().fields[0].min / solution_phases(100, 1).first, 1, 0.01);
    EXPECT_NEAR(simulation.sample().fields[0].mean, kept.rows.back().sample.fields[0].mean, 1e-12);
}

TEST(Logarithms, AStartALittleOutsideIsMovedInsideWithItsMass) {
    Simulation simulation =
        simulate(blend + line + Overrides{"fields.c.initial=0.4 + 0.42 * cos(pi * x / 12)"});
    EXPECT_GT(simulation.sample().fields[0].min, -1e-8);
    EXPECT_NEAR(simulation.sample().fields[0].max, 0.82, 0.002);
    EXPECT_NEAR(simulation.sample().fields[0].mean, 0.4, 1e-14);
}

TEST(Logarithms, AMeasureIsNeverCutOff) {
    Simulation simulation(
        test_context(),
        typed(line + Overrides{"fields.u.initial=2e-9", "fields.u.rate=lap(u)",
                               "fields.w.initial=step(x - 11.9)", "fields.w.rate=0", "measures.pH=-log10(u)",
                               "measures.entropy=w * ln(w)", "output.fields=['ln(u)']"}));
    EXPECT_NEAR(simulation.full_sample().measure("pH"), 9 - std::log10(2), 1e-12);
    EXPECT_NEAR(simulation.full_sample().measure("entropy"), 0, 1e-12);
    EXPECT_NEAR(widened(simulation.read_outputs())[0], std::log(2e-9), 1e-12);
}

TEST(Logarithms, ARateThatDrivesAFieldOutStopsTheRunAtTheLimit) {
    Simulation simulation(test_context(), typed(line + Overrides{"fields.u.initial=1 + cos(pi * x / 12) / 2",
                                                                 "fields.u.rate=-1 + u * ln(u) / 1e6"}));
    EXPECT_THAT(complaint([&] { run_to(simulation, 1); }), HasSubstr("logarithm"));
    EXPECT_NEAR(simulation.sample().time, 0.5, 1e-4);
}

TEST(Logarithms, OneInABranchLeavesTheFieldFree) {
    Simulation simulation(
        test_context(),
        typed(line + Overrides{"fields.u.initial=0.5", "fields.u.rate=-1 + if(u > 0, u * ln(u), 0) / 1e6"}));
    run_to(simulation, 1);
    EXPECT_NEAR(simulation.sample().fields[0].mean, -0.5, 1e-5);
}

}  // namespace
}  // namespace spinodal

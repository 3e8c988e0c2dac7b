#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "engine/device/fft/backends.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/solver/stepping/cg_stage_solver.hpp"
#include "engine/solver/stepping/schemes.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

using testing::HasSubstr;

constexpr const char* smooth = "fields.c.initial=0.2 + 0.5*cos(2*pi*(3*x + 2*y)/64) + 0.3*sin(2*pi*5*y/64)";

/// Every scheme that a scenario can name, so that a new one is tested without being listed here.
std::vector<std::string> schemes(bool adaptive_only) {
    Scenario scenario = double_well();
    std::vector<std::string> names = find_key(scenario, "time.scheme").choices;
    std::erase_if(names, [&](const std::string& name) {
        return name == "auto" ||
               (adaptive_only && scheme_of(double_well({"time.scheme=" + name})).tolerance == 0);
    });
    return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
    std::string name = info.param;
    std::ranges::replace(name, '-', '_');
    return name;
}

class Scheme : public testing::TestWithParam<std::string> {
protected:
    /// With fixed steps only where the overrides give one.
    static Scenario scenario(Overrides overrides) {
        overrides.insert(overrides.begin(), {"time.scheme=" + GetParam(), "time.step="});
        return double_well(overrides);
    }
    static Simulation start(const Overrides& overrides) { return {test_context(), scenario(overrides)}; }
    static std::vector<double> field_at(double time, const Overrides& overrides) {
        Simulation simulation = start(overrides);
        run_to(simulation, time);
        return simulation.fields().read();
    }
};
INSTANTIATE_TEST_SUITE_P(, Scheme, testing::ValuesIn(schemes(false)), test_name);

class Adaptive : public Scheme {};
INSTANTIATE_TEST_SUITE_P(, Adaptive, testing::ValuesIn(schemes(true)), test_name);

class Implicit : public Scheme {};
std::vector<std::string> implicit_schemes() {
    std::vector<std::string> names = schemes(true);
    std::erase(names, "chebyshev");
    return names;
}
INSTANTIATE_TEST_SUITE_P(, Implicit, testing::ValuesIn(implicit_schemes()), test_name);

TEST_P(Scheme, HasItsOrderOfAccuracy) {
    for (const char* order : {"fields.c.order=1", "fields.c.order=0.5"}) {
        const auto field = [&](double step) {
            return field_at(
                2, {smooth, order, fmt::format("time.step={}", step), "time.newton_tolerance=1e-12"});
        };
        // The midpoint rule takes its first steps in parts, which hides its order until those steps are
        // short.
        const double dt = GetParam() == "midpoint" ? 1.0 / 64 : 1.0 / 16;
        const std::array fields{field(dt), field(dt / 2), field(dt / 4)};
        const double measured =
            std::log2(largest_difference(fields[0], fields[1]) / largest_difference(fields[1], fields[2]));
        fmt::print("{}, {}: order {:.2f}\n", GetParam(), order, measured);
        EXPECT_NEAR(measured, scheme_of(scenario({})).order, 0.15) << order;
    }
}

TEST_P(Scheme, GrowsAFaintWaveAtTheLinearRate) {
    const double k2 = std::pow(2 * std::numbers::pi * 5 / 64, 2);
    for (const double order : {0.0, 0.5, 1.0}) {
        Simulation simulation = start({fmt::format("fields.c.order={}", order), "time.step=0.005",
                                       "fields.c.initial=1e-6*cos(2*pi*(3*x + 4*y)/64)"});
        run_to(simulation, 0.5);
        const double rate = std::pow(k2, order) * (1 - k2);
        EXPECT_NEAR(std::log(simulation.sample().fields[0].max / 1e-6) / 0.5, rate, 0.005 * rate) << order;
    }
}

TEST_P(Adaptive, ConservesMassAndLosesEnergyOnBothBackendsAndInBothPrecisions) {
    const auto energy = [](const char* choice, double round_off) {
        Simulation simulation = start({choice, "parameters.mean=0.2", "time.end=60"});
        const double mean = simulation.sample().fields[0].mean;
        while (!simulation.at_end()) {
            const double before = simulation.sample().energy;
            simulation.advance(1);
            EXPECT_LE(simulation.sample().energy, before * (1 + 100 * round_off));
            EXPECT_NEAR(simulation.sample().fields[0].mean, mean, round_off);
        }
        EXPECT_EQ(simulation.warning(), "");
        return simulation.sample();
    };
    const Sample fused = energy("fft.backend=fused", 1e-15);
    EXPECT_NEAR(energy("fft.backend=vkfft", 1e-15).energy, fused.energy, 1e-6 * fused.energy);
    const Sample single = energy("fft.precision=single", 2e-7);
    EXPECT_NEAR(single.energy, fused.energy, 1e-3 * fused.energy);
    EXPECT_LT(single.step, fused.step * 11 / 10);
}

TEST_P(Adaptive, ATighterToleranceGivesASmallerError) {
    const std::vector<double> exact = field_at(5, {smooth, "time.scheme=bdf3", "time.tolerance=1e-10"});
    const auto error = [&](const char* tolerance) {
        return largest_difference(field_at(5, {smooth, "grid.derivatives=spectral", tolerance}), exact);
    };
    const double loose = error("time.tolerance=1e-4");
    EXPECT_LT(loose, 0.05);
    EXPECT_LT(error("time.tolerance=1e-6"), loose / 7);
}

TEST_P(Adaptive, HitsOutputTimesAtTheCostOfAFewSteps) {
    Simulation plain = start({smooth});
    run_to(plain, 20);
    Simulation stopping = start({smooth, "output.times=[0.7, 3, 3.000000001, 11.1]", "time.end=20"});
    for (const double time : {0.7, 3.0, 3.000000001, 11.1, 20.0}) {
        stopping.advance(10'000);
        EXPECT_EQ(stopping.sample().time, time);
    }
    EXPECT_LE(stopping.sample().step, plain.sample().step + 8);
    EXPECT_NEAR(stopping.sample().energy, plain.sample().energy, 1e-4 * plain.sample().energy);
}

TEST_P(Adaptive, AFirstStepThatIsFarTooLongIsRolledBack) {
    Simulation reckless = start({smooth, "time.step=1000", "time.tolerance=1e-5"});
    run_to(reckless, 5);
    EXPECT_GT(reckless.rejected_steps(), 0);
    EXPECT_LT(largest_difference(reckless.fields().read(), field_at(5, {smooth, "time.tolerance=1e-5"})),
              1e-3);
}

TEST_P(Adaptive, ALiveChangeLeavesNoTraceOfTheOldHistory) {
    Simulation changed = start({smooth});
    run_to(changed, 5);
    const Overrides deeper{smooth, "parameters.quench=2"};
    Simulation fresh = start(deeper);
    fresh.continue_from(changed);
    changed.retune(scenario(deeper));
    for (Simulation* simulation : {&changed, &fresh}) simulation->advance(30);
    EXPECT_EQ(changed.fields().read(), fresh.fields().read());
}

TEST_P(Adaptive, StepsKeepTheirLengthWhileASliderIsDragged) {
    const Overrides mixture{"grid.size=[128,128]", "grid.length=[128,128]"};
    Simulation gentle = start(mixture);
    Simulation sharp = start(mixture);
    for (Simulation* simulation : {&gentle, &sharp}) run_to(*simulation, 60);
    gentle.advance(5);
    const double dt = gentle.sample().dt;
    // Five moves of a hundredth, and then the slider is let go.
    for (int step = 0; step < 45; ++step) {
        if (const int move = step / 3 + 1; step % 3 == 0 && move <= 5) {
            const Scenario moved =
                scenario(mixture + Overrides{fmt::format("parameters.quench={}", 1 + 0.01 * move)});
            run_to(sharp, gentle.sample().time);
            sharp.retune(moved);
            gentle.retune(moved, Change::gentle);
        }
        gentle.advance(1);
        EXPECT_GT(gentle.sample().dt, dt / 2) << step;
        // Its leeway is over by then. Much later, a collapsing drop would magnify any difference.
        if (step != 20 && step != 30) continue;
        run_to(sharp, gentle.sample().time);
        EXPECT_LT(largest_difference(gentle.fields().read(), sharp.fields().read()), 0.01);
    }
}

TEST_P(Implicit, StepsGrowWithoutBoundOnceNothingIsLeftToMove) {
    // The first keeps two interfaces, which round-off can shift; the others end uniform.
    for (const auto& [variant, end] : {std::pair{"fields.c.order=1", "time.end=1e9"},
                                       {"fields.c.order=0", "time.end=1e20"},
                                       {"parameters.quench=-1", "time.end=1e20"}}) {
        Simulation simulation = start({"grid.size=[32]", "grid.length=[16]",
                                       "fields.c.initial=0.3 + 0.2*cos(2*pi*x/16)", variant, end});
        // A pattern is followed down to round-off, and first-order steps need 110 for each of its 36 e-folds.
        simulation.advance(GetParam() == "backward-euler" ? 5000 : 2000);
        EXPECT_TRUE(simulation.at_end()) << variant;
    }
}

TEST_P(Implicit, AFailureNamesItsCauseAndKeepsTheLastGoodState) {
    Simulation starved = start({smooth, "time.step=0.5", "time.cg_iterations=1"});
    const std::vector<double> before = starved.fields().read();
    EXPECT_THAT(complaint([&] { starved.advance(5); }), HasSubstr("time.cg_iterations"));
    EXPECT_EQ(starved.fields().read(), before);
    EXPECT_EQ(starved.sample().time, 0);
}

TEST_P(Scheme, AHugeFixedStepStopsTheRun) {
    Simulation simulation = start({"time.step=100"});
    EXPECT_THAT(complaint([&] { simulation.advance(100); }), HasSubstr("time.step"));
    EXPECT_LT(largest_difference(simulation.fields().read(), std::vector(4096, 0.0)), 2);
}

TEST(DefaultScheme, SaysWhenACapKeepsItsStepsShort) {
    Simulation simulation = simulate({"time.step=", "time.cg_iterations=1"});
    simulation.advance(120);
    EXPECT_THAT(simulation.warning(), HasSubstr("time.cg_iterations"));
}

TEST(DefaultScheme, FollowsAFaintWaveWithNoSettings) {
    Simulation simulation = simulate({"time.step=", "grid.size=[96,64]", "grid.length=[48,20]",
                                      "fields.c.initial=1e-6*cos(2*pi*(3*x/48 + 2*y/20))"});
    EXPECT_EQ(simulation.resolved().scheme, "bdf3");
    run_to(simulation, 10);
    EXPECT_NEAR(simulation.sample().fields[0].max / 1e-6, 11.8935, 0.002 * 11.8935);
}

TEST(DefaultScheme, AnEnergyWithNoMinimumStopsTheRun) {
    Simulation simulation = simulate(
        {"time.step=", "grid.size=[32]", "model.free_energy=-c^4", "fields.c.order=0", "fields.c.initial=1"});
    EXPECT_THAT(complaint([&] { simulation.advance(5000); }), HasSubstr("model.free_energy"));
    EXPECT_NEAR(simulation.sample().time, 0.125, 1e-3);  // u̇ = 4u³ leaves the numbers at t = 1/8.
}

TEST(DefaultScheme, ADeepQuenchComesToRestOnEitherBackEnd) {
    for (const char* backend : {"fft.backend=vkfft", "fft.backend=fused"}) {
        Simulation simulation = simulate(
            {backend, "time.step=", "grid.size=[16,16]", "grid.length=[16,16]", "time.end=1e5",
             "model.free_energy=(c * log(c) + (1 - c) * log(1 - c)) / 800 + quench * c * (1 - c) / 10",
             "fields.c.kappa=1 / 60", "fields.c.initial=0.5 + mean + 0.1 * noise()"});
        simulation.advance(4000);
        EXPECT_TRUE(simulation.at_end()) << backend;
    }
}

TEST(DefaultScheme, SinglePrecisionFollowsAFaintPatternWithLogarithms) {
    Simulation simulation =
        preset("polymer-blend", {"grid.size=[32,32]", "grid.length=[50,50]", "parameters.chi=0.012",
                                 "time.end=1", "fft.backend=vkfft"});
    simulation.advance(300);
    EXPECT_TRUE(simulation.at_end());
}

TEST(DefaultScheme, KeepsDealiasedModesEmpty) {
    Simulation simulation = simulate(
        {"time.step=", "grid.size=[32]", "grid.length=[8]", "fft.dealias=half", "fields.c.initial=noise()"});
    run_to(simulation, 20);
    const std::vector<double>& s = simulation.structures()[0].s;
    EXPECT_GT(s[6], 0);
    EXPECT_THAT(std::vector(s.begin() + 7, s.end()), testing::Each(0));
}

/// If K is the residual's derivative, a step of εx along Newton's correction takes εr off the residual.
TEST(StageSolver, TheJacobianAgreesWithFiniteDifferences) {
    for (const char* backend : {"fft.backend=fused", "fft.backend=vkfft"}) {
        for (const char* order : {"fields.c.order=0", "fields.c.order=0.5", "fields.c.order=1"}) {
            const Simulation source = simulate({backend, order, "fields.c.initial=noise()"});
            const auto pipeline =
                make_pipeline(test_context(), {source.pipeline().grid()}, source.pipeline().recipe().backend);
            DeviceModel model(source.model());
            Space space(*pipeline, true);
            CgStageSolver solver(space, model, *model.diagonal(Stepping::implicit));
            solver.configure({.cg_cap = 200, .cg_tolerance = 1e-12});
            solver.set_state_figures({.ranges = {}, .curvatures = {2}});
            const auto residual = [&](double along) {
                solver.combine(solver.lag(), {{along, solver.correction()}});
                solver.combine(solver.guess(), {{1, source.spectra()}, {1, solver.lag()}});
                Buffer found = space.make_state();
                solver.evaluate(0.5, found);
                return found.read();
            };
            source.pipeline().queue().finish();
            const std::vector<double> r = residual(0);
            solver.start_correction(0, 0.5);
            ASSERT_EQ(solver.finish_correction(), Failure::none);
            std::vector<double> slope = residual(-1e-4);
            const std::vector<double> ahead = residual(1e-4);
            for (std::size_t i = 0; i < slope.size(); ++i) slope[i] = (slope[i] - ahead[i]) / 2e-4;
            EXPECT_LT(largest_difference(slope, r), 1e-8 * std::ranges::max(r)) << backend << ' ' << order;
        }
    }
}

TEST(StageSolver, CgCountsHardlyDependOnTheGrid) {
    const auto count = [](const char* size) {
        Simulation simulation = simulate({size, "grid.length=[64,64]", smooth, "time.scheme=backward-euler",
                                          "time.step=0.5", "time.cg_tolerance=1e-9"});
        run_to(simulation, 15);
        const double each = 1.0 * simulation.sample().cg_iterations / simulation.sample().newton_iterations;
        fmt::print("{}: {:.1f} CG iterations to a solve\n", size, each);
        return each;
    };
    const double coarse = count("grid.size=[64,64]");
    EXPECT_GT(coarse, 5);
    EXPECT_NEAR(count("grid.size=[256,256]"), coarse, 0.15 * coarse);
}

TEST(Resolution, ThinInterfacesBringAWarningWithAGridThatWouldDo) {
    const auto warning = [](const std::string& size, const std::string& length) {
        Simulation simulation = simulate({"time.step=", "grid.size=" + size, "grid.length=" + length});
        run_to(simulation, 100);
        return simulation.warning();
    };
    EXPECT_EQ(warning("[64,64]", "[64,64]"), "");
    const std::string coarse = warning("[64,64]", "[128,128]");
    ASSERT_THAT(coarse, HasSubstr("too thin"));
    const int advised = std::stoi(coarse.substr(coarse.find("about ") + 6));
    EXPECT_THAT(advised, testing::AllOf(testing::Ge(108), testing::Le(160))) << coarse;
    EXPECT_EQ(warning(fmt::format("[{0},{0}]", advised), "[128,128]"), "");
}

}  // namespace
}  // namespace spinodal

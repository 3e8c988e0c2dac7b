// No preset's steps put its energy more than 0.5% off. Each runs in a small box, beside much shorter steps.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <map>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

struct SmallRun {
    Overrides keys;
    std::vector<double> times;
};

const Overrides small_box{"grid.size=[64,64]", "grid.length=[64,64]"};

const std::map<std::string, SmallRun> small_runs{
    {"coarsening", {small_box, {10, 20, 50, 300}}},
    {"grain-growth", {small_box, {2, 5, 20, 50}}},
    {"polycrystal", {small_box + Overrides{"parameters.grains=12", "fields.g.count=12"}, {1, 20, 100}}},
    {"three-variants", {small_box, {2, 5, 10, 50}}},
    {"rafting", {small_box, {15, 20, 30, 100}}},
    {"rayleigh-taylor",
     {small_box + Overrides{"fields.c.initial=tanh((32 - 2 * cos(pi * x / 32) - y) / sqrt(2))"}, {50, 200}}},
    {"sheared-drop",
     {small_box + Overrides{"grid.origin=[-32,-32]", "definitions.radius=10"}, {1, 5, 20, 100}}},
    {"pfhub-4a",
     {{"grid.size=[128,128]", "grid.length=[102.4,102.4]", "grid.origin=[-51.2,-51.2]"}, {1, 10, 1000}}}};

TEST(PresetSteps, KeepTheEnergyWithinHalfAPercent) {
    for (const auto& [name, run] : small_runs) {
        Simulation usual = preset(name, run.keys);
        Simulation careful =
            preset(name, run.keys + Overrides{"time.step=", "time.stabilizer=", "time.tolerance=1e-6"});
        for (const double time : run.times) {
            for (Simulation* simulation : {&usual, &careful}) run_to(*simulation, time);
            EXPECT_NEAR(usual.sample().energy / careful.sample().energy, 1, 0.005) << name << " at " << time;
        }
    }
}

/// The noise differs with the step, so this compares means over a span of time.
TEST(PresetSteps, KeepTheMeanEnergyOfANoisyRunWithinHalfAPercent) {
    const auto mean_energy = [](const std::string& name, int end, const Overrides& keys) {
        Simulation simulation = preset(name, keys);
        double sum = 0;
        for (int time = 20; time < end; ++time) {
            simulation.pause_at(time);
            while (!simulation.at_pause()) simulation.advance(1000);
            sum += simulation.sample().energy;
        }
        return sum;
    };
    // Each span ends before chance decides where domains form.
    for (const auto& [name, end] : {std::pair{"thermal-nucleation", 70}, {"cooling", 120}}) {
        const double ratio =
            mean_energy(name, end, {}) / mean_energy(name, end, {"time.scheme=midpoint", "time.step=0.025"});
        fmt::print("{}: {:.4f}\n", name, ratio);
        EXPECT_NEAR(ratio, 1, 0.005) << name;
    }
}

}  // namespace
}  // namespace spinodal

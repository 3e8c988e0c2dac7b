#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

/// Two fields with a mobility that varies, from a start that is even about 0 and 12 in x, and about 0 and 9
/// in y.
const Overrides bumpy_pair{
    "definitions.bumps=abs(sin(pi * x / 24)) * cos(pi * y / 3) + abs(sin(pi * y / 18)) - 0.6",
    "fields.c.initial=0.4 * bumps",
    "fields.d.initial=0.5 + 0.3 * bumps^2",
    "fields.d.order=0",
    "model.free_energy=(c^2 - 1)^2 / 4 + (d - c)^2 / 8",
    "fields.c.mobility=1.2 - c^2 * d"};

void expect_mirror_equal(const Overrides& model, const std::string& boundary, std::array<int, 2> size) {
    Simulation mirrored = simulate(model + Overrides{"grid.size=[24,18]", "grid.origin=[0.5,0.5]"});
    const auto origin = [&](int axis) { return size.at(axis) == mirrored.scenario().size[axis] ? 0.5 : 0.0; };
    Simulation walled = simulate(model + Overrides{"grid.boundary=" + boundary,
                                                   fmt::format("grid.size=[{},{}]", size[0], size[1]),
                                                   fmt::format("grid.origin=[{},{}]", origin(0), origin(1))});
    for (Simulation* each : {&mirrored, &walled}) run_to(*each, 4);
    const std::vector<double> whole = mirrored.fields().read();
    std::vector<double> part;
    for (std::size_t i = 0; i < whole.size(); ++i) {
        if (static_cast<int>(i % 24) < size[0] && static_cast<int>(i / 24 % 18) < size[1])
            part.push_back(whole[i]);
    }
    EXPECT_LT(largest_difference(walled.fields().read(), part), 1e-12) << boundary;
    EXPECT_NEAR(walled.sample().energy * 24 * 18 / (size[0] * size[1]), mirrored.sample().energy, 1e-10)
        << boundary;
}

TEST(Walls, ARunEqualsItsMirroredPeriodicRun) {
    expect_mirror_equal({bumpy_pair[0], bumpy_pair[1]}, "no-flux", {12, 9});
}

TEST(Walls, SoDoesOneWithTwoFieldsAndAVaryingMobility) {
    expect_mirror_equal(bumpy_pair, "['no-flux', 'periodic']", {12, 18});
    expect_mirror_equal(bumpy_pair, "['periodic', 'no-flux']", {24, 9});
}

TEST(Walls, AHalfWaveHasItsLengthAndSurvivesResampling) {
    const Overrides wave{"grid.boundary=no-flux", "grid.length=[12,9]",
                         "fields.c.initial=0.1 * cos(pi * x / 3)", "output.probes=[[12, 0]]"};
    const Simulation coarse = simulate(wave + Overrides{"grid.size=[12,9]"});
    EXPECT_NEAR(coarse.sample().fields[0].length.value(), 6, 1e-9);
    EXPECT_NEAR(coarse.sample().fields[0].probes[0], 0.1 * std::cos(std::numbers::pi * 11.5 / 3), 1e-14);
    Simulation fine = simulate(wave + Overrides{"grid.size=[20,12]"});
    const std::vector<double> exact = fine.fields().read();
    fine.continue_from(coarse);
    EXPECT_LT(largest_difference(fine.fields().read(), exact), 1e-14);
}

TEST(Walls, AdaptiveStepsKeepMassAndLoseEnergy) {
    Simulation simulation =
        simulate({"grid.boundary=no-flux", "grid.size=[12,9]", "time.step=", "parameters.mean=0.2"});
    expect_gradient_flow(simulation, 200);
}

}  // namespace
}  // namespace spinodal

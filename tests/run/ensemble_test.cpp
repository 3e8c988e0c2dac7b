// Runs that share their launches.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <latch>

#include "engine/device/compute/shared_launches.hpp"
#include "engine/run/study/side_by_side.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

constexpr std::size_t members = 4;

SideBySide sharing(std::size_t bytes = 32 << 20) {
    SideBySide runs(std::make_shared<Context>(*test_context(), bytes));
    runs.threads = members;
    return runs;
}

Scenario member(const Overrides& model, std::size_t run) {
    return double_well(model + Overrides{fmt::format("time.seed={}", run),
                                         fmt::format("parameters.quench={}", 0.4 + 0.2 * run)});
}

std::vector<double> values_inside(const Simulation& simulation) {
    std::vector<double> values = simulation.fields().read();
    std::erase_if(values, [](double value) { return std::isnan(value); });
    return values;
}

/// Returns the launches that were asked for, over those that were made.
double expect_results_as_alone(const Overrides& model, const SideBySide& runs) {
    std::vector<std::vector<double>> fields(members);
    std::vector<std::int64_t> steps(members);
    std::latch ready(members);
    runs.for_each(members, [&](std::size_t run, std::size_t /*thread*/) {
        std::optional<Simulation> simulation;
        EXPECT_NO_THROW(simulation.emplace(runs.context, member(model, run)));
        ready.arrive_and_wait();
        run_to(simulation.value(), 3);
        fields[run] = values_inside(simulation.value());
        steps[run] = simulation.value().clock().step();
    });
    for (std::size_t run = 0; run < members; ++run) {
        Simulation alone(test_context(), member(model, run));
        run_to(alone, 3);
        EXPECT_EQ(steps[run], alone.clock().step()) << run;
        EXPECT_LT(largest_difference(fields[run], values_inside(alone)), 1e-10) << run;
    }
    const auto [asked, made] = runs.context->shared_launches()->launch_counts();
    return static_cast<double>(asked) / static_cast<double>(made);
}

TEST(Ensemble, EachRunTakesItsOwnStepsAndGivesWhatItGivesAlone) {
    const SideBySide runs = sharing();
    EXPECT_GT(expect_results_as_alone({"time.scheme=bdf3", "time.tolerance=2e-5"}, runs), 1.1);
    expect_results_as_alone({}, runs);
}

TEST(Ensemble, SoDoRunsOnStencilsAndInAMask) {
    const SideBySide runs = sharing();
    for (const char* scheme : {"time.scheme=chebyshev", "time.scheme=bdf3"})
        expect_results_as_alone(
            {scheme, "time.tolerance=1e-4", "grid.mask=28 - sqrt((x - 32)^2 + (y - 32)^2)"}, runs);
}

TEST(Ensemble, RunsGoOnWhereItsMemoryIsFull) {
    expect_results_as_alone({"time.scheme=bdf3", "time.tolerance=2e-5"}, sharing(1 << 20));
}

TEST(Ensemble, ARunFailsAlone) {
    const SideBySide runs = sharing();
    std::vector<std::string> errors(members);
    runs.for_each(members, [&](std::size_t run, std::size_t /*thread*/) {
        errors[run] = complaint([&] {
            Simulation simulation(
                runs.context,
                member({run == 1 ? "time.step=1000" : "time.step=0.01", "time.stabilizer=0"}, run));
            simulation.advance(200);
        });
    });
    for (std::size_t run = 0; run < members; ++run) EXPECT_EQ(errors[run].empty(), run != 1) << errors[run];
}

TEST(Arena, HandsOutPartsAndJoinsThemAgain) {
    constexpr std::size_t part = 1 << 16;
    const auto arena = std::make_shared<Arena>(test_context()->handle(), 3 * part);
    std::vector parts{arena->allocate(part), arena->allocate(part), arena->allocate(part)};
    EXPECT_EQ(parts[2].place(), 2 * part);
    EXPECT_FALSE(arena->allocate(1));
    Memory kept = parts[1].part(0, 8);
    parts.clear();
    EXPECT_FALSE(arena->allocate(2 * part));
    kept = {};
    EXPECT_EQ(arena->allocate(3 * part).place(), 0);
}

}  // namespace
}  // namespace spinodal

#include "tests/support/simulations.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "engine/model/reading/reader.hpp"

namespace spinodal {
namespace {

bool is_open = false;

struct Builds : testing::Environment {
    void TearDown() override {
        if (is_open) test_context()->await_builds();
    }
};

[[maybe_unused]] const testing::Environment* const builds = testing::AddGlobalTestEnvironment(new Builds);

}  // namespace

const std::shared_ptr<Context>& test_context() {
    // Never destroyed, since the driver may be unloaded first.
    static const auto* const context = [] {
        const Device device = choose_device(list_devices());
        fmt::print("Device: {}\n", device.name);
        is_open = true;
        return new std::shared_ptr(std::make_shared<Context>(device));
    }();
    return *context;
}

Simulation simulate(const Overrides& overrides) {
    return {test_context(), double_well(overrides)};
}

Simulation preset(const std::string& name, const Overrides& overrides) {
    return {test_context(), load_scenario(name, overrides)};
}

void run_to(Simulation& simulation, double time) {
    Scenario scenario = simulation.scenario();
    scenario.end = time;
    simulation.retune(scenario);
    while (!simulation.at_end()) simulation.advance(1000);
}

void expect_gradient_flow(Simulation& simulation, int steps) {
    const Sample start = simulation.sample();
    for (int step = 0; step < steps; ++step) {
        const double before = simulation.sample().energy;
        simulation.advance(1);
        ASSERT_LE(simulation.sample().energy, before + 1e-13 * std::abs(before)) << "step " << step;
    }
    EXPECT_LT(simulation.sample().energy, start.energy);
    for (std::size_t i = 0; i < start.fields.size(); ++i) {
        if (!simulation.model().fields[i].is_conserved()) continue;
        EXPECT_NEAR(simulation.sample().fields[i].mean, start.fields[i].mean, 1e-14);
    }
}

Overrides operator+(Overrides first, const Overrides& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
    if (a.size() != b.size()) return INFINITY;
    double largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const double difference = std::abs(a[i] - b[i]);
        largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
    }
    return largest;
}

}  // namespace spinodal

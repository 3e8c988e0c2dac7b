#include "tests/support/simulations.hpp"

#include <fmt/core.h>

#include <cmath>

namespace spinodal {

const std::shared_ptr<Context>& test_context() {
    // Never destroyed, since the driver may be unloaded first.
    static const auto* const context = [] {
        const Device device = choose_device(list_devices());
        fmt::print("Device: {}\n", device.name);
        return new std::shared_ptr(std::make_shared<Context>(device));
    }();
    return *context;
}

Simulation simulate(const Overrides& overrides) {
    return {test_context(), double_well(overrides)};
}

void run_to(Simulation& simulation, double time) {
    Scenario scenario = simulation.scenario();
    scenario.end = time;
    simulation.retune(scenario);
    while (!simulation.at_end()) simulation.advance(1000);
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

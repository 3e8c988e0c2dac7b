#include "tests/defaults/line.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "engine/model/reading/reader.hpp"

namespace spinodal {

Scenario on_the_line(Overrides keys) {
    // A field comes into being with its initial condition.
    std::stable_partition(keys.begin(), keys.end(),
                          [](const std::string& key) { return key.find(".initial=") != key.npos; });
    return read_scenario(fmt::format("grid.size = [{}]\nparameters.q = {}", line_points, longest_wave),
                         "line.toml", keys);
}

Simulation start_on_the_line(const Overrides& keys) {
    return {test_context(), on_the_line(keys)};
}

void run_briskly_to(Simulation& simulation, double end, std::int64_t most_steps) {
    simulation.pause_at(end);
    const std::int64_t last = simulation.sample().step + most_steps;
    while (!simulation.at_pause() && simulation.sample().step < last) simulation.advance(100);
    EXPECT_EQ(simulation.sample().time, end) << "The steps have stalled.";
}

std::string parameter(const std::string& name, double value) {
    return fmt::format("parameters.{}={:.17e}", name, value);
}

Profile sampled(const std::function<double(double)>& function) {
    Profile values(line_points);
    for (int i = 0; i < line_points; ++i) values[i] = function(i);
    return values;
}

Profile profile_of(const Simulation& simulation, std::size_t field) {
    const std::size_t cells = simulation.pipeline().grid().cells();
    return simulation.fields().read(field * cells, cells);
}

double error_of(const Profile& found, const Profile& right) {
    const auto [low, high] = std::ranges::minmax(right);
    return largest_difference(found, right) / ((high - low) / 2);
}

Profile react_and_diffuse(Profile u, const std::function<double(double)>& reaction, double duration) {
    const Profile stencil = sampled([](double distance) {
        double sum = 0;
        for (int mode = 1 - line_points / 2; mode <= line_points / 2; ++mode)
            sum -= std::pow(mode * longest_wave, 2) * std::cos(mode * longest_wave * distance);
        return sum / line_points;
    });
    const int steps = static_cast<int>(std::ceil(duration / 0.05));
    const double dt = duration / steps;
    for (int step = 0; step < steps; ++step) {
        const Profile start = u;
        Profile stage = u;
        for (const auto& [weight, reach] : {std::pair{1, 0.5}, {2, 0.5}, {2, 1.0}, {1, 0.0}}) {
            const Profile at = stage;
            for (int i = 0; i < line_points; ++i) {
                double rate = reaction(at[i]);
                for (int j = 0; j < line_points; ++j) rate += stencil[std::abs(i - j)] * at[j];
                u[i] += weight * dt * rate / 6;
                stage[i] = start[i] + reach * dt * rate;
            }
        }
    }
    return u;
}

}  // namespace spinodal

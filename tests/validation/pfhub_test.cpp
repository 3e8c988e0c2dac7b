#include <gtest/gtest.h>

#include "engine/scenario/reader.hpp"
#include "tests/support/simulations.hpp"

namespace spinodal {
namespace {

TEST(Pfhub1a, MatchesMeumappsAtTheSameStep) {
    // From the MEUMAPPS upload to NIST's PFHub: 128², semi-implicit, S = 0, Δt = 0.1.
    const std::array<std::pair<double, double>, 4> upload{
        {{100, 136.522}, {200, 118.154}, {500, 98.614}, {1000, 85.306}}};
    Simulation simulation(test_context(), load_scenario("pfhub-1a", {"time.step=0.1"}));
    for (const auto& [time, energy] : upload) {
        run_to(simulation, time);
        EXPECT_NEAR(simulation.sample().energy, energy, 5e-4 * energy) << time;
    }
}

}  // namespace
}  // namespace spinodal

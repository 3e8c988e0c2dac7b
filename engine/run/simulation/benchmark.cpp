#include "engine/run/simulation/benchmark.hpp"

#include <algorithm>
#include <chrono>

namespace spinodal {

std::array<double, 5> time_steps(Simulation& simulation, std::int64_t steps) {
    Scenario endless = simulation.scenario();
    endless.end.reset();
    endless.output_times.clear();
    endless.output_every.reset();
    endless.output_per_decade.reset();
    if (simulation.is_adaptive()) endless.step = simulation.clock().dt();
    endless.scheme = simulation.resolved().scheme;
    endless.tolerance.reset();
    simulation.retune(endless);
    simulation.advance(steps);

    std::array<double, 5> times{};
    for (double& time : times) {
        simulation.pipeline().queue().finish();
        const auto start = std::chrono::steady_clock::now();
        simulation.advance(steps);
        const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
        time = elapsed.count() / static_cast<double>(steps);
    }
    std::sort(times.begin(), times.end());
    return times;
}

}  // namespace spinodal

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/inputs.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/simulation/benchmark.hpp"
#include "engine/run/simulation/capacity.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {

void bench_command(const Options& options) {
    Scenario scenario = load_scenario(options.file, options.overrides);
    scenario.tolerance.reset();
    if (scenario.scheme == "auto") scenario.scheme = "semi-implicit";
    const Device device = choose_device(list_devices(), options.device);
    Simulation simulation(std::make_shared<Context>(device), scenario, {.tuning = Tuning::always});
    print_notices(simulation.pipeline().context());
    const char* precision = name_of(simulation.pipeline().precision());
    const auto times = time_steps(simulation, options.steps);
    const double median = times[times.size() / 2];
    const Recipe recipe = simulation.pipeline().recipe();
    if (!options.json) {
        fmt::print("{:.4g} µs per step ({:.4g} to {:.4g}): {} in {} precision, {} back end, on {}\n", median,
                   times.front(), times.back(), simulation.pipeline().grid().size_text(), precision,
                   recipe.backend, device.name);
        return;
    }
    const Json result{{"microseconds_per_step", median}, {"fastest_batch", times.front()},
                      {"slowest_batch", times.back()},   {"steps", options.steps},
                      {"size", scenario.size},           {"memory_bytes", memory_needed(device, scenario)},
                      {"scheme", scenario.scheme},       {"precision", precision},
                      {"device", device.name},           {"backend", recipe.backend},
                      {"tuning", recipe.tuning()}};
    fmt::print("{}", json_text(result));
}

}  // namespace spinodal

#include <fmt/core.h>

#include <chrono>

#include "app/commands.hpp"
#include "engine/io/run_folder.hpp"
#include "engine/runtime/row_schedule.hpp"
#include "engine/scenario/reader.hpp"

namespace spinodal {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace

void run_command(const Options& options) {
    const auto launched = Clock::now();
    const Scenario scenario = load_scenario(options.file, options.overrides);
    if (!scenario.end) {
        throw InputError(options.file +
                         ": time.end is missing. Give it in [time], or add --set time.end=100");
    }
    const Device device = choose_device(list_devices(), options.device);
    RunFolder folder(options.out, scenario.field_names(), options.overwrite);
    Simulation simulation(std::make_shared<Context>(device), scenario);
    folder.start(simulation);
    const Scenario resolved = simulation.resolved();
    fmt::print(stderr, "{} on {}, {} back end, {} precision, {} with {} {:g}\n",
               simulation.pipeline().grid().size_text(), device.name, resolved.backend, resolved.precision,
               resolved.scheme, resolved.tolerance ? "tolerance" : "step",
               resolved.tolerance ? *resolved.tolerance : *resolved.step);
    if (!scenario.output_times.empty() && scenario.output_times.back() > *scenario.end) {
        fmt::print(stderr, "Output times after the end, t = {:g}, are not reached.\n", *scenario.end);
    }

    RowSchedule rows;
    double stepping = 0;
    std::string blow_up;
    bool warned = false;
    auto reported = Clock::now();
    while (!simulation.at_end() && blow_up.empty()) {
        const auto start = Clock::now();
        bool row_due = false;
        try {
            row_due = rows.advance(simulation, std::numeric_limits<std::int64_t>::max());
        } catch (const BlowUp& error) {
            blow_up = error.what();
        }
        stepping += seconds_since(start);
        if (row_due) folder.record(simulation);
        if (!simulation.warning().empty() && !std::exchange(warned, true))
            fmt::print(stderr, "Warning: {}\n", simulation.warning());
        if (seconds_since(reported) >= 2) {
            fmt::print(stderr, "t = {:g} of {:g}, F = {:g}\n", simulation.sample().time, *scenario.end,
                       simulation.sample().energy);
            reported = Clock::now();
        }
    }

    folder.finish(simulation, stepping, seconds_since(launched), blow_up);
    if (!blow_up.empty())
        throw BlowUp(fmt::format("{} The results up to there are in {}.", blow_up, options.out));
    fmt::print(stderr, "Reached t = {:g} in {} steps and {:.3g} s; F = {:.10g}. The results are in {}.\n",
               *scenario.end, simulation.sample().step, stepping, simulation.sample().energy, options.out);
}

}  // namespace spinodal

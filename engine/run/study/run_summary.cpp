#include "engine/run/study/run_summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace spinodal {

std::string methods_text(const Simulation& simulation) {
    const Scenario resolved = simulation.resolved();
    const Communicator& communicator = simulation.pipeline().communicator();
    const std::string steps = resolved.tolerance ? fmt::format("tolerance {:g}", *resolved.tolerance)
                              : resolved.step    ? fmt::format("step {:g}", *resolved.step)
                                                 : "its default tolerance";
    return fmt::format("{} on {}{}, {} back end, {} precision, {}, {} with {}", grid_of(resolved).size_text(),
                       communicator.is_distributed() ? fmt::format("{} × ", communicator.size()) : "",
                       simulation.pipeline().context().device().name, resolved.backend, resolved.precision,
                       derivatives_text(simulation.model().graph.order()), simulation.scheme(), steps);
}

Json summary_of(const Simulation& simulation, const RunSeconds& seconds, const std::string& error) {
    const Communicator& communicator = simulation.pipeline().communicator();
    const int order = simulation.model().graph.order();
    Json summary{{"device", simulation.pipeline().context().device().name},
                 {"backend", simulation.pipeline().recipe().backend},
                 {"derivatives", order == 0 ? Json("spectral") : Json(order)},
                 {"scheme", simulation.scheme()},
                 {"time", simulation.sample().time},
                 {"steps", simulation.sample().step},
                 {"rejected_steps", simulation.rejected_steps()},
                 {"transforms", simulation.transforms()},
                 {"evaluations", simulation.evaluations()},
                 {"stepping_seconds", seconds.stepping},
                 {"wall_seconds", seconds.wall}};
    if (communicator.is_distributed()) {
        summary.update(
            {{"ranks", communicator.size()},
             {"kernel_seconds", seconds.stepping - seconds.exchanging.copies - seconds.exchanging.mpi},
             {"copy_seconds", seconds.exchanging.copies},
             {"mpi_seconds", seconds.exchanging.mpi}});
    }
    for (const auto& [name, label] : simulation.scenario().units.named()) summary[name + "_unit"] = label;
    if (!simulation.scenario().stop.empty()) summary["stopped"] = simulation.has_stopped();
    if (!simulation.warning().empty()) summary["warning"] = simulation.warning();
    if (!error.empty()) summary["error"] = error;
    return summary;
}

}  // namespace spinodal

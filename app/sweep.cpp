#include "engine/run/study/sweep.hpp"

#include <span>

#include "app/console.hpp"
#include "app/inputs.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/study/sweep_results.hpp"
#include "engine/support/system/folder_lock.hpp"

namespace spinodal {

void sweep_command(const Options& options) {
    Console console;
    const Shard shard = Shard::choose(options.shard);
    const auto load = [&](std::vector<std::string> overrides) {
        overrides.insert(overrides.begin(), options.overrides.begin(), options.overrides.end());
        return load_scenario(options.file, overrides);
    };
    const SweepPlan plan(load, options.varied, options.seeds);
    input_files(options).require_spared_by(plan, options.out);
    const std::vector<Device> devices = list_devices();
    const auto context = std::make_shared<Context>(options.device ? choose_device(devices, options.device)
                                                                  : shard.device_among(devices));
    run_sweep(options.out, plan, shard, context, options.overwrite, console.observer());

    const FolderLock lock(options.out, FolderLock::Mode::wait);
    const SweepResults results = gather_sweep(options.out, plan);
    draw_sweep(options, plan, results);
    const std::vector<std::string> lines = results.lines();
    const bool complete = results.finished() + results.failed() == plan.runs().size();
    for (const std::string& line : std::span(lines).last(complete ? lines.size() : 1))
        console.observer().message(line);

    // mpirun ends all ranks once one has failed, so only the last to finish may report a failed run.
    const bool stopped = console.observer().stop.stop_requested() && !complete;
    if (stopped) console.observer().message(sweep_stop_text);
    if (stopped || (results.failed() > 0 && (complete || shard.count == 1))) throw Unfinished();
}

}  // namespace spinodal

#include <fmt/format.h>

#include <thread>

#include "app/console.hpp"
#include "app/inputs.hpp"
#include "engine/device/compute/failure.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/study/batch_run.hpp"
#include "engine/run/study/shard.hpp"
#include "engine/support/system/environment.hpp"

namespace spinodal {
namespace {

/// It gets a way to open its device, and returns whether the run reached its end.
using RunJob = std::function<bool(const std::function<std::shared_ptr<Context>()>&, const Communicator&,
                                  const Observer&)>;

/// Most faults strike all ranks alike. So each gives those before it time to tell, and to end the others.
void end_all_ranks(const Communicator& communicator, const std::exception& error,
                   const std::stop_token& stop) {
    const bool was_stopped = stop.stop_requested();
    if (!communicator.leads())
        std::this_thread::sleep_for(
            std::chrono::milliseconds(3000 + std::min(200 * communicator.rank(), 5000)));
    if (was_stopped || !stop.stop_requested())
        fmt::print(stderr, "spinodal: {}{}\n",
                   communicator.leads() ? "" : fmt::format("rank {}: ", communicator.rank()), explain(error));
    communicator.abort(exit_status_of(error));
}

bool run_on_ranks(const Options& options, const RunJob& job, const Observer& console) {
    set_environment_variable(CompilerPool::program_variable, "");  // The ranks have the cores.
    const Communicator communicator = Communicator::join();
    const Observer silent{.stop = console.stop, .leave = [](const std::string&) { std::_Exit(1); }};
    bool is_done = false;
    try {
        if (Shard::launched() > 1 && communicator.size() == 1) {
            throw InputError(fmt::format(
                "{} processes were started, but MPI sees each alone. Use the launcher of the MPI that "
                "libspinodal_mpi.so was built with, or srun --mpi=pmix.",
                Shard::launched()));
        }
        const auto open = [&] {
            const std::vector<Device> devices = list_devices();
            return std::make_shared<Context>(
                options.device ? choose_device(devices, options.device)
                               : Shard{.local = communicator.rank_on_node()}.device_among(devices),
                communicator);
        };
        is_done = job(open, communicator, communicator.leads() ? console : silent);
    } catch (const std::exception& error) {
        end_all_ranks(communicator, error, console.stop);
    }
    communicator.finish();
    return is_done;
}

void run_job(const Options& options, const RunJob& job) {
    Console console;
    if (!(options.distributed ? run_on_ranks(options, job, console.observer())
                              : job([&] { return open_context(options); }, {}, console.observer())))
        throw Unfinished();
}

}  // namespace

void run_command(const Options& options) {
    run_job(options, [&](const auto& open, const Communicator& communicator, const Observer& observer) {
        const bool has_run = !is_preset(options.file) && is_checkpoint(options.file);
        if (options.replay && !has_run)
            throw InputError("--replay needs a checkpoint, or the folder of a run.");
        if (has_run)
            return (options.replay ? replay_into : continue_into)(
                options.out, open(), options.file, options.overrides, options.overwrite, observer);
        const Scenario scenario = load_scenario(options.file, options.overrides, {}, communicator);
        input_files(options).require_none_of({std::filesystem::path(options.out) / "scenario.toml"});
        return run_into(options.out, open(), scenario, options.overwrite, observer);
    });
}

void resume_command(const Options& options) {
    run_job(options, [&](const auto& open, const Communicator&, const Observer& observer) {
        return resume_in(options.file, open(), options.overrides, observer);
    });
}

}  // namespace spinodal

#include "app/inputs.hpp"

#include <fmt/format.h>

#include "engine/compute/context.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/hdf5.hpp"
#include "engine/runtime/setup.hpp"
#include "engine/scenario/reader.hpp"
#include "engine/study/progress.hpp"

namespace spinodal {

std::shared_ptr<Context> open_context(const Options& options) {
    return std::make_shared<Context>(choose_device(list_devices(), options.device));
}

void print_notices(Context& context) {
    tell_notices(context, {.message = [](const std::string& line) { fmt::print(stderr, "{}\n", line); }});
}

Start::Start(const Options& options) {
    std::vector<std::string> overrides = options.overrides;
    if (!options.field.empty()) overrides.push_back("view.field='" + options.field + "'");
    if (!is_hdf5(options.file) && !is_checkpoint(options.file)) {
        scenario = load_scenario(options.file, overrides);
        return;
    }
    checkpoint = read_checkpoint(options.file);
    scenario = overridden(checkpoint.snapshot->scenario, overrides);
    if (scenario.field_names() != checkpoint.snapshot->scenario.field_names())
        throw InputError("--set: a checkpoint cannot be given another field.");
}

FieldValues Start::field_values() const {
    const Snapshot& snapshot = *checkpoint.snapshot;
    return {grid_of(snapshot.scenario),
            widened(part_of(snapshot.saved.arrays.at(Snapshot::fields), scenario.shown_index(),
                            scenario.field_count())),
            snapshot.time};
}

std::unique_ptr<LiveRun> open_run(const Options& options, const Start& start) {
    const Snapshot* snapshot = start.checkpoint.snapshot.get();
    if (snapshot != nullptr && is_other_run(snapshot->scenario, start.scenario))
        throw InputError(
            "--set: the grid, the formulas and the scheme of a checkpoint can only be changed in the "
            "window.");
    const std::shared_ptr<Context> context = open_context(options);
    auto run = std::make_unique<LiveRun>(context, start.scenario, snapshot);
    const std::string warning = snapshot == nullptr ? run->simulation().warning() : "";
    if (needs_rebuild(run->simulation().scenario(), start.scenario)) {
        const std::unique_ptr<LiveRun> earlier =
            std::exchange(run, std::make_unique<LiveRun>(context, start.scenario));
        run->simulation().continue_from(earlier->simulation());
    }
    run->simulation().retune(start.scenario);
    print_notices(run->simulation().pipeline().context());
    if (!warning.empty()) fmt::print(stderr, "Warning: {}\n", warning);
    return run;
}

}  // namespace spinodal

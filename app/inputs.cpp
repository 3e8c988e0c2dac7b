#include "app/inputs.hpp"

#include <fmt/format.h>
#include <future>

#include "engine/device/compute/context.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/io/results/hdf5.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/study/progress.hpp"

namespace spinodal {

std::shared_ptr<Context> open_context(const Options& options) {
    return std::make_shared<Context>(choose_device(list_devices(), options.device));
}

ContextOnDemand start_opening_context(const Options& options) {
    // Listing them changes the environment, which no other thread may use meanwhile.
    const std::vector<Device> devices = list_devices();
    const auto open = [devices, number = options.device] {
        return std::make_shared<Context>(choose_device(devices, number));
    };
    return [opening = std::async(std::launch::async, open).share()] { return opening.get(); };
}

Observer printer() {
    return {.message = [](const std::string& line) { fmt::print(stderr, "{}\n", line); }};
}

void print_notices(Context& context) {
    tell_notices(context, printer());
}

InputFiles input_files(const Options& options, const Scenario& scenario) {
    InputFiles inputs;
    if (!is_preset(options.file)) inputs.add(options.file);
    for (const std::string& overlay : options.overlays) inputs.add(overlay);
    return inputs.add_named_by(scenario);
}

Start::Start(const Options& options) : Start(options, {}) {}

Start Start::of_any(const Options& options) {
    const bool has_slices =
        !files_behind(options.file).empty() && !is_checkpoint(options.file) && !is_preset(options.file);
    if (!is_array_file(options.file) && !has_slices) return Start(options);
    Options rest = options;
    rest.field.clear();  // It chooses among the arrays of the file.
    return {rest,
            read_still(options.file, {options.field, options.decimal, options.raw_size, options.raw_type})};
}

Start::Start(const Options& options, Still array) : still(std::move(array)) {
    std::vector<std::string> overrides = options.overrides;
    if (!options.field.empty()) overrides.push_back("view.field='" + options.field + "'");
    if (!still.snapshot && (is_hdf5(options.file) || is_checkpoint(options.file)))
        checkpoint = read_checkpoint(options.file);
    scenario = stored() ? overridden(stored()->scenario, overrides) : load_scenario(options.file, overrides);
    if (stored() && scenario.field_names() != stored()->scenario.field_names())
        throw InputError("--set: a checkpoint or an array cannot be given another field.");
    if (still.snapshot && scenario.size != still.snapshot->scenario.size)
        throw InputError("--set: an array cannot be given another grid.size.");
}

DeviceField Start::shown_field(const std::shared_ptr<Context>& context) const {
    const Snapshot& snapshot = *checkpoint.snapshot;
    return {context, grid_of(snapshot.scenario),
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
    const std::string warning = start.stored() ? "" : run->simulation().warning();
    if (start.still.snapshot)
        run->simulation().set_fields(widened(start.still.snapshot->saved.arrays.at(Snapshot::fields)), 0,
                                     start.still.clock);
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

#include "engine/run/study/stills.hpp"

#include <fmt/format.h>

#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/completion.hpp"
#include "engine/run/study/origin.hpp"
#include "engine/run/study/run_folder.hpp"

namespace spinodal {
namespace {

std::filesystem::path stored_path(const RunFile& file, const std::string& array) {
    return file.folder /
           (file.index ? snapshot_path(*file.index, array).string() : file_stem(array) + ".npy");
}

/// All arrays of a run at the time of that file, in the precision of its last state.
std::shared_ptr<Snapshot> stored_fields(const RunFile& file, const Snapshot& last, double time) {
    auto snapshot = std::make_shared<Snapshot>(Snapshot{last.scenario, time, 0, {}});
    const Numbers none = std::visit([]<typename Values>(const Values&) -> Numbers { return Values(); },
                                    last.saved.arrays.at(Snapshot::fields));
    std::map<std::string, Numbers>& arrays =
        snapshot->saved.arrays = {{Snapshot::fields, none}, {Snapshot::outputs, none}};
    const Grid grid = grid_of(last.scenario);
    for (std::size_t i = 0; const std::string& name : array_names(last.scenario)) {
        const std::filesystem::path path = stored_path(file, name);
        const Raster raster = Source{.file = path.string(), .contents = Contents::of(path)}.decoded();
        if (raster.size != grid.size)
            throw InputError(fmt::format("{} has {} points, but its run has {}.", path.string(),
                                         raster.size_text(), grid.size_text()));
        std::visit([&](auto& all) { all.insert(all.end(), raster.values.begin(), raster.values.end()); },
                   arrays[i++ < last.scenario.field_count() ? Snapshot::fields : Snapshot::outputs]);
    }
    return snapshot;
}

std::optional<Still> still_of_run(const RunFile& file) {
    if (!is_checkpoint(file.folder)) return std::nullopt;
    const Checkpoint checkpoint = read_checkpoint(file.folder);
    Scenario& scenario = checkpoint.snapshot->scenario;
    const std::vector<std::string> names = array_names(scenario);
    const auto name = std::ranges::find(names, file.stem, file_stem);
    const std::vector<StepClock> clocks = snapshot_clocks(file.folder);
    if (name == names.end() || file.index >= clocks.size()) return std::nullopt;
    const bool is_field = name - names.begin() < std::ssize(scenario.field_names());
    if (is_field) scenario.shown_field = *name;
    scenario.show = is_field ? "field" : *name;
    const StepClock clock = file.index
                                ? clocks[*file.index]
                                : StepClock(checkpoint.snapshot->time, checkpoint.rows.back().sample.step);
    return Still{stored_fields(file, *checkpoint.snapshot, clock.time()), clock};
}

Still still_of_array(const std::filesystem::path& path, const Reading& reading) {
    const Source source{.file = path.string(), .reading = reading, .contents = Contents::of(path)};
    Raster raster = source.decoded();
    if (const std::optional<Scenario> run = scenario_behind(path, raster))
        raster.calibration = calibration_of(*run);
    const Calibration& own = raster.calibration;
    const bool is_calibrated = std::ssize(own.spacing) == raster.axes;
    Scenario scenario;
    scenario.fields = {{.name = "u", .rate = "0", .initial = source}};
    scenario.boundary.clear();
    for (int axis = 0; axis < raster.axes; ++axis) {
        scenario.size.push_back(static_cast<std::int64_t>(raster.size.at(axis)));
        scenario.length.push_back(static_cast<double>(raster.size.at(axis)) *
                                  (is_calibrated ? own.spacing[axis] : 1));
        scenario.boundary.emplace_back(own.wall.at(axis) ? "no-flux" : "periodic");
    }
    if (is_calibrated) scenario.units.length = own.unit;
    if (std::ranges::any_of(raster.values, [](double value) { return std::isnan(value); })) {
        scenario.mask = source;
        scenario.mask.threshold = std::numeric_limits<double>::lowest();
    }
    complete(scenario);
    auto snapshot = std::make_shared<Snapshot>(Snapshot{std::move(scenario), 0, 0, {}});
    snapshot->saved.arrays[Snapshot::fields] = std::move(raster.values);
    return {snapshot, {}};
}

}  // namespace

Still read_still(const std::filesystem::path& path, const Reading& reading) {
    const std::optional<RunFile> file = run_file(path);
    const std::optional<Still> of_run = file ? still_of_run(*file) : std::nullopt;
    return of_run ? *of_run : still_of_array(path, reading);
}

TimeSeries series_in(const std::filesystem::path& folder, const std::shared_ptr<const Snapshot>& last,
                     const Observer& observer) {
    const std::vector<StepClock> clocks = snapshot_clocks(folder);
    const std::vector<std::string> names = array_names(last->scenario);
    std::vector<double> times;
    std::vector<RunFile> files;
    std::size_t gone = 0;
    for (std::size_t i = 0; i < clocks.size() && clocks[i].time() < last->time; ++i) {
        const RunFile file{folder, {}, i};
        if (std::ranges::all_of(names,
                                [&](const std::string& name) { return exists(stored_path(file, name)); })) {
            times.push_back(clocks[i].time());
            files.push_back(file);
        } else {
            ++gone;
        }
    }
    if (gone > 0) {
        observer.message(fmt::format("Note: the files of {} of its {} earlier snapshots are not in {}.", gone,
                                     gone + files.size(), (folder / "snapshots").string()));
    } else if (files.empty()) {
        observer.message(
            "Note: the run has only its last state. To store a series, run it with output.every.");
    }
    times.push_back(last->time);
    return {times, [=](std::size_t i) {
                return i < files.size() ? stored_fields(files[i], *last, times[i]) : last;
            }};
}

}  // namespace spinodal

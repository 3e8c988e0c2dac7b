#include "engine/run/study/input_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/results/checkpoint.hpp"
#include "engine/io/results/exports.hpp"
#include "engine/run/study/origin.hpp"
#include "engine/run/study/run_folder.hpp"
#include "engine/support/system/file.hpp"

namespace spinodal {
namespace {

namespace fs = std::filesystem;

constexpr std::array sweep_files{"plan.json",     "sweep.csv",   "runs.csv",    "means.csv",
                                 "exponents.csv", "contact.png", "lengths.png", "lengths.svg"};

bool holds_file(const fs::path& folder, const char* name) {
    std::error_code is_hidden;
    return exists(folder / name, is_hidden);
}

/// A user may keep a scenario.toml, a checkpoint.h5 and an energy.csv side by side, but only a run adds
/// these.
bool holds_run(const fs::path& folder) {
    return holds_file(folder, "scenario.toml") && holds_file(folder, "energy.csv") &&
           (holds_file(folder, "snapshots/index.csv") || holds_file(folder, "summary.json") ||
            holds_file(folder, previous_checkpoint_name));
}

bool run_keeps(const fs::path& folder, const fs::path& name) {
    if (!holds_run(folder)) return false;
    try {
        return is_run_file(name, array_names(scenario_in(folder)));
    } catch (const InputError&) {  // Without the scenario, any array that is there may be one of the run's.
        return is_run_file(
            name, exists(folder / name) ? std::vector{name.stem().string()} : std::vector<std::string>());
    }
}

/// The folder of the run or the sweep that keeps that file, whether it has been written yet or not.
std::optional<fs::path> keeper_of(const fs::path& path) {
    std::error_code is_unreachable;
    const fs::path file = weakly_canonical(absolute(path, is_unreachable), is_unreachable);
    const fs::path folder = file.parent_path();
    if (run_keeps(folder, file.filename())) return folder;
    if (run_keeps(folder.parent_path(), folder.filename() / file.filename())) return folder.parent_path();
    if (holds_file(folder, "plan.json") && std::ranges::count(sweep_files, file.filename()) > 0)
        return folder;
    return std::nullopt;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code is_missing;
    return equivalent(a, b, is_missing);
}

}  // namespace

InputFiles& InputFiles::add(const fs::path& path) {
    std::error_code is_missing;
    const fs::path file = canonical(is_directory(path, is_missing) ? path / "energy.csv" : path, is_missing);
    if (is_regular_file(file, is_missing) && std::ranges::count(paths_, file) == 0) paths_.push_back(file);
    for (const fs::path& other : holds_run(path) ? std::vector<fs::path>() : files_behind(path))
        paths_.push_back(canonical(other, is_missing));
    return *this;
}

InputFiles& InputFiles::add_named_by(Scenario scenario) {
    for (const auto& [key, source] : file_sources(scenario)) add(source->file);
    return *this;
}

void InputFiles::require_none_of(const std::vector<fs::path>& doomed) const {
    for (const fs::path& file : doomed) {
        if (std::ranges::any_of(paths_, std::bind_front(is_same_file, file)))
            throw InputError(fmt::format(
                "{} is an input, and would be written over. Write to another place, or start from a copy.",
                file.string()));
    }
}

void InputFiles::require_writable(const fs::path& target) const {
    require_none_of({target});
    require_none_of(has_ending(target, ".pvd") ? frames_in(frame_folder_of(target), ".vti")
                                               : frames_in(target, ".png"));
    if (const std::optional<fs::path> keeper = keeper_of(target))
        throw InputError(fmt::format("{} belongs to the results in {}. Choose another name or folder.",
                                     target.string(), keeper->string()));
}

void InputFiles::require_spared_by(const SweepPlan& plan, const fs::path& folder) const {
    InputFiles all = *this;
    for (const SweepPlan::Point& point : plan.points()) {
        if (point.scenario) all.add_named_by(*point.scenario);
    }
    for (const char* name : sweep_files) all.require_none_of({folder / name});
    for (const fs::path& input : all.paths_) {
        const std::optional<fs::path> keeper = keeper_of(input);
        const auto fills_it = [&](const SweepPlan::Run& run) {
            return is_same_file(folder / run.folder, *keeper);
        };
        if (keeper && std::ranges::any_of(plan.runs(), fills_it)) all.require_none_of({input});
    }
}

}  // namespace spinodal

#include "engine/run/study/origin.hpp"

#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {

std::optional<RunFile> run_file(const std::filesystem::path& path) {
    if (path.extension() != ".npy" || !exists(path)) return std::nullopt;
    RunFile found{canonical(path).parent_path(), canonical(path).stem().string(), {}};
    const std::string stem = found.stem;
    if (const auto parts = Pattern(R"(^(.+)_(\d{4,9})$)").find(stem);
        !parts.empty() && found.folder.filename() == "snapshots")
        found = {found.folder.parent_path(), std::string(parts[1]), number_from<int>(parts[2])};
    if (!exists(found.folder / "scenario.toml") || !exists(found.folder / "energy.csv")) return std::nullopt;
    return found;
}

Scenario scenario_in(const std::filesystem::path& folder) {
    return load_scenario((folder / "scenario.toml").string(), {},
                         {{any_key, {std::make_shared<std::string>()}}});
}

std::optional<Scenario> scenario_behind(const std::filesystem::path& path, const Raster& contents) {
    if (is_checkpoint(path)) return read_checkpoint(path).snapshot->scenario;
    const std::optional<RunFile> file = run_file(path);
    if (!file) return std::nullopt;
    Scenario scenario = scenario_in(file->folder);
    if (std::ranges::count(scenario.field_names(), file->stem) == 0 ||
        grid_of(scenario).size != contents.size)
        return std::nullopt;
    return scenario;
}

Calibration calibration_of(const Scenario& scenario) {
    const Grid grid = grid_of(scenario);
    Calibration calibration{{}, scenario.units.length, true, grid.wall};
    for (int axis = 0; axis < grid.axes; ++axis) calibration.spacing.push_back(grid.spacing(axis));
    return calibration;
}

}  // namespace spinodal

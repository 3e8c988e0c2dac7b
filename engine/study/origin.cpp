#include "engine/study/origin.hpp"

#include "engine/io/checkpoint.hpp"
#include "engine/runtime/setup.hpp"
#include "engine/scenario/reader.hpp"
#include "engine/text/pattern.hpp"

namespace spinodal {

std::optional<Scenario> scenario_behind(const std::filesystem::path& path, const Raster& contents) {
    if (is_checkpoint(path)) return read_checkpoint(path).snapshot->scenario;
    if (path.extension() != ".npy") return std::nullopt;
    std::filesystem::path folder = canonical(path).parent_path();
    std::string field = canonical(path).stem().string();
    if (folder.filename() == "snapshots") {
        folder = folder.parent_path();
        field = Pattern(R"(_\d{4,}$)").replace(field, "");
    }
    if (!exists(folder / "scenario.toml") || !exists(folder / "energy.csv")) return std::nullopt;
    Scenario scenario =
        load_scenario(folder / "scenario.toml", {}, {{any_key, {std::make_shared<std::string>()}}});
    if (std::ranges::count(scenario.field_names(), field) == 0 || grid_of(scenario).size != contents.size)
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

#pragma once

#include <filesystem>

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// An array that still lies in the folder of the run that wrote it.
struct RunFile {
    std::filesystem::path folder;
    std::string stem;                  ///< Without its number.
    std::optional<std::size_t> index;  ///< Of a snapshot; nothing for the last field.
};
std::optional<RunFile> run_file(const std::filesystem::path& path);

/// The scenario in the folder of a run. The files that it names are not read.
Scenario scenario_in(const std::filesystem::path& folder);

/// The scenario of the run that wrote that file: a checkpoint, or such a field with the size of its grid. The
/// files that the scenario names are not read.
std::optional<Scenario> scenario_behind(const std::filesystem::path& path, const Raster& contents);

/// The spacing and the walls of its grid.
Calibration calibration_of(const Scenario& scenario);

}  // namespace spinodal

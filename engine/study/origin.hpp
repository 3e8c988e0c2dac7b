#pragma once

#include <filesystem>

#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// The scenario of the run that wrote that file: a checkpoint, or a field or a snapshot that still lies in
/// its run's folder and has the size of its grid. The files that the scenario names are not read.
std::optional<Scenario> scenario_behind(const std::filesystem::path& path, const Raster& contents);

/// The spacing and the walls of its grid.
Calibration calibration_of(const Scenario& scenario);

}  // namespace spinodal

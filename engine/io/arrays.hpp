#pragma once

#include <filesystem>

#include "engine/runtime/snapshot.hpp"

namespace spinodal {

/// `fields` are all those of the scenario, and are written in the precision that they have.

/// One field as NumPy's format 1.0, indexed [z][y][x].
void write_npy(const std::filesystem::path& path, const Scenario& scenario, const Numbers& fields,
               std::size_t field);

/// All fields as the point data of a VTK image, with the time as TimeValue.
void write_vti(const std::filesystem::path& path, const Scenario& scenario, const Numbers& fields,
               double time);

/// VTI where the path ends so, and else NPY of the field that the view picks.
void write_array(const std::filesystem::path& path, const Snapshot& snapshot);

}  // namespace spinodal

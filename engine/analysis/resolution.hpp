#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// The highest wavenumber that every axis keeps; `dealias` is as in Grid::highest_modes().
double cutoff_wavenumber(const Grid& grid, int dealias);

/// Where the tail of the spectrum shows interfaces too thin for the grid, a grid that would do.
///
/// Sharp interfaces in d dimensions give a level k^(d+1)·S(k) (Porod's law). A tanh profile of width w
/// multiplies that by (x/sinh x)², x = πkw/2, so the level at the cutoff tells how many points w spans.
std::optional<Grid> finer_grid_needed(const StructureFactor& structure, const Grid& grid, int dealias);
/// The same in a mask, whose edge spoils the spectrum: from the largest jump between neighbours, as a share
/// of the field's range.
std::optional<Grid> finer_grid_needed(double jump, const Grid& grid);

}  // namespace spinodal

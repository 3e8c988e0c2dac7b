#pragma once

#include "engine/device/stencil/mesh.hpp"
#include "engine/run/starts/level_set.hpp"

namespace spinodal {

/// Gives the outline of a mask the weights of its true edge, unless that lies on the faces.
///
/// Each cell and each face beside the edge is stretched or cut back to it. So a uniform flux along a straight
/// edge balances in every cell, which makes conduction of second order, and no cell has less than about half
/// of its volume, which keeps explicit steps long.
void weigh_cut_cells(Outline& outline, const Grid& grid, const LevelSet& edge);

/// Makes the outline a band of three cells around a surface, whose weights are a smooth δ of the distance to
/// it (Rätz and Voigt, Commun. Math. Sci. 4, 2006). Diffusion levels the fields across the band. An outline
/// that has a mask keeps only the part within that.
void weigh_surface(Outline& outline, const Grid& grid, const LevelSet& surface);

}  // namespace spinodal

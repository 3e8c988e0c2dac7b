#pragma once

#include "engine/device/stencil/mesh.hpp"
#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// It points to the system's maps, and finds where the grid's lines cross the edge of a mask. A smooth
/// formula gives that exactly. For a picture, or a formula with jumps or noise, the edge lies on the faces,
/// and its normal is that of the blurred cells.
Outline outline_of(std::vector<bool> inside, const EquationSystem& system);

/// Whether a fluid or a condition on the edge asks where that lies between the cells.
bool needs_true_edge(const EquationSystem& system);

}  // namespace spinodal

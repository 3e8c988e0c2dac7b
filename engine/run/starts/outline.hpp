#pragma once

#include "engine/model/equations/equation_system.hpp"
#include "engine/device/sparse/mesh.hpp"

namespace spinodal {

/// Finds where the grid's lines cross the edge of a mask. A smooth formula gives that exactly. For a picture,
/// or a formula with jumps or noise, the edge lies on the faces, and its normal is that of the blurred cells.
Outline with_true_edge(std::vector<bool> inside, const EquationSystem& system);

}  // namespace spinodal

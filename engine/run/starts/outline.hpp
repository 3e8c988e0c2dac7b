#pragma once

#include "engine/device/stencil/mesh.hpp"
#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// The domain of a scenario with those equations. It points to their maps. Throws a KeyError where no cell is
/// left.
///
/// A formula says exactly where the grid's lines cross the edge of a mask. For a picture, or a formula with
/// noise, the edge lies on the faces, and its normal is that of the blurred cells.
Outline outline_of(const Scenario& scenario, const EquationSystem& system);

/// Whether a fluid or a condition on the edge asks where that lies between the cells.
bool needs_true_edge(const EquationSystem& system);

}  // namespace spinodal

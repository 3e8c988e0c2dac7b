#pragma once

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// How fast any system moves, from the small waves on uniform fields.
struct TimeScales {
    /// The fastest growth or oscillation, or the fastest rate that a semi-implicit step takes explicitly and
    /// does not damp.
    double pattern_rate = 0;
    double grid_rate = 0;  ///< The fastest of all.
};

/// Over those states, each of which has a value for every field.
TimeScales time_scales(const EquationSystem& system, const std::vector<std::vector<double>>& states);

/// How fast a wave of that wavenumber along x decays by the stiff part alone, for each studied field.
std::vector<double> stiff_damping(const EquationSystem& system, std::span<const double> state, double k);

}  // namespace spinodal

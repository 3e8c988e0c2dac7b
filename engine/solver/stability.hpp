#pragma once

#include "engine/fft/grid.hpp"
#include "engine/scenario/model.hpp"

namespace spinodal {

struct FieldRange {
    double min = 0;
    double mean = 0;
    double max = 0;
};

struct SafeStep {
    double dt = 0;
    double stabilizer = 0;
};

/// A step and a stabiliser for the semi-implicit scheme, from the largest |f″| over the values that the
/// field has or is heading for. S = max f″/2 keeps the energy falling at any step (Shen and Yang, Discrete
/// Contin. Dyn. Syst. 28, 2010), and Δt is a tenth of the fastest time scale, or a little less.
SafeStep safe_step(const Model& model, const Grid& grid, const FieldRange& field);

/// Small waves on a uniform field grow at σ(k) = −M k^2s (f″ + κk²). This is the k of the largest σ,
/// √(−f″ s/(κ (1 + s))), or nothing where no wave grows or no k is fastest.
std::optional<double> fastest_wavenumber(const Model& model, double mean);

}  // namespace spinodal

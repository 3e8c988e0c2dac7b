#pragma once

#include "engine/model/equations/equation_system.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

struct FieldRange {
    double min = 0;
    double mean = 0;
    double max = 0;
};

struct SafeStep {
    double dt = 0;
    double stabilizer = 0;
    double grid_time = 0;            ///< The time scale of the grid's finest mode.
    std::vector<double> curvatures;  ///< The largest f″ of each field.
    double reach = 0;                ///< The largest |u| that any field has or is heading for.
    std::vector<double> means = {};  ///< Of the fields that it was found for.
};

/// A step and a stabiliser for the semi-implicit scheme, from the largest |f″| over the values that the
/// fields have or are heading for, from the model's time to `end`. S = max f″/2 keeps the energy falling at
/// any step, where f″ of several fields is the largest eigenvalue of their Hessian (Shen and Yang, Discrete
/// Contin. Dyn. Syst. 28, 2010), and Δt is a tenth of the fastest time scale, or a little less. A system that
/// is not plain gets no stabiliser, and its time scales come from its small waves.
SafeStep safe_step(const EquationSystem& model, const Grid& grid, const std::vector<FieldRange>& fields,
                   std::optional<double> end);

/// Whether f falls ever faster, and without end, beyond the values that the fields have.
bool is_running_away(const EquationSystem& model, const std::vector<FieldRange>& fields);

/// Small waves of one field on a uniform mixture grow at σ(k) = −M k^2s (f″ + L(k)). This is the k of the
/// largest σ, or nothing where no wave grows or no k is fastest. A misfit is taken along its softest axis.
std::optional<double> fastest_wavenumber(const EquationSystem& model, double mean, int axes);

}  // namespace spinodal

#pragma once

#include "engine/formula/formula.hpp"
#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// A scenario's equations, parsed and with their coefficients worked out:
///
///     F = ∫ f(u) + (κ/2)|∇u|²,     ∂u/∂t = −M (−Δ)^s δF/δu.
struct Model {
    Formula f;        ///< Symbols: u, then the parameters.
    Formula df;       ///< f′
    Formula d2f;      ///< f″
    Formula initial;  ///< Symbols: x, y, z, the parameters, then one per noise().
    std::vector<double> parameters;
    double kappa = 1;
    double mobility = 1;
    double order = 1;  ///< s

    static constexpr int coordinates = 3;

    /// The value of f, df or d2f at u.
    double at(const Formula& formula, double u) const;

    /// ∂(initial)/∂(parameter), where that is a constant other than 0. Such a parameter sets the mean.
    std::optional<double> mean_shift_per_unit(int parameter) const;
};

/// Throws KeyError.
Model model_of(const Scenario& scenario);

/// Whether some formula of the scenario mentions the parameter.
bool uses_parameter(const Scenario& scenario, int parameter);

/// Whether `after` starts from another field than `before` does, other than by a shift of the mean.
bool start_differs(const Scenario& before, const Scenario& after);

}  // namespace spinodal

#pragma once

#include <array>

#include "engine/formula/formula.hpp"
#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// A number of the equations that is given by a formula of the parameters and the time.
struct Coefficient {
    std::string key;
    Formula formula;
    double value = 0;  ///< At the model's time.

    /// Whether no parameter can bring its term to life.
    bool is_absent() const { return formula.is_constant() && value == 0; }
};

struct FieldModel {
    Formula derivative;  ///< ∂f/∂u
    Formula curvature;   ///< ∂²f/∂u²
    Formula initial;     ///< Of a place; 0 where it comes from a file.
    /// Where M depends on the fields; `mobility` is then 1.
    std::optional<Formula> varying_mobility;
    Coefficient kappa;
    Coefficient mobility;
    Coefficient order;  ///< s
    Coefficient kT;
    Coefficient long_range;  ///< σ
    Coefficient misfit;      ///< ε

    bool is_conserved() const { return order.value > 0; }
};

/// A scenario's equations, parsed, and with their coefficients worked out for one moment:
///
///     F = ∫ f(u₁, …, uₙ) + Σ (κᵢ/2)|∇uᵢ|² + long-range and elastic terms,     ∂uᵢ/∂t = −Mᵢ (−Δ)^sᵢ δF/δuᵢ.
///
/// The symbols of a formula are the fields, and then `parameters`. Those of a formula of a place are x, y, z,
/// `parameters`, and then one per noise().
class Model {
public:
    static constexpr int coordinates = 3;
    /// Deep quenches take several times as long with a lower one.
    static constexpr double default_log_floor = 1e-4;

    /// At t = 0. Throws KeyError.
    explicit Model(const Scenario& scenario);

    Formula f;  ///< With its logarithms extended below the floor.
    std::optional<Formula> least_log_argument;
    std::vector<FieldModel> fields;
    std::array<Coefficient, 3> stiffness;  ///< C₁₁, C₁₂, C₄₄
    std::optional<Formula> mask;           ///< Of a place.
    std::vector<double> parameters;        ///< Those of the scenario, then the log floor, and the time.

    int field_count() const { return static_cast<int>(fields.size()); }

    /// Throws a KeyError where a coefficient leaves its range then.
    void set_time(double time);
    std::vector<double> parameters_at(double time) const;
    double log_floor() const { return parameters[parameters.size() - 2]; }
    double time() const { return parameters.back(); }
    /// Whether a formula whose parameters start at that symbol changes with time.
    bool follows_time(const Formula& formula, int first_parameter) const;

    /// Whether the equations change with time.
    bool is_driven() const { return driven_; }
    /// Whether its energy must fall. Noise and ramps do work.
    bool is_dissipative() const { return !is_noisy() && !is_driven(); }
    bool has_noise(const FieldModel& field) const;
    bool is_noisy() const;
    bool has_varying_mobility() const;

    /// The value of a formula where the fields have those values.
    double at(const Formula& formula, std::span<const double> u) const;
    double at(const Formula& formula, double u) const { return at(formula, std::span(&u, 1)); }

    /// What a misfit adds to f″ along the softest of ⟨100⟩, ⟨110⟩ and ⟨111⟩ that a grid of so many axes
    /// holds.
    double least_strain_cost(const FieldModel& field, int axes) const;

    /// ∂(initial)/∂(parameter), where that is a constant, and else 0. Such a parameter sets the mean.
    double mean_shift_per_unit(int field, int parameter) const;

private:
    void check_stiffness() const;

    std::vector<std::pair<int, Coefficient>> schedules_;  ///< Parameters that follow the time, by place.
    bool driven_ = false;
};

/// Whether `after` starts from other fields than `before` does, other than by a shift of their means.
bool start_differs(const Scenario& before, const Scenario& after);

}  // namespace spinodal

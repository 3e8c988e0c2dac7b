#pragma once

#include "engine/equations/conservation.hpp"
#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// The value of a key such as `kappa`. Where it is the same everywhere, the host works it out and checks it,
/// and the equations hold only a symbol, so that a new number needs no new kernel.
struct Coefficient {
    std::string key;
    Formula formula;   ///< Of the parameters and the time; 1 where it varies.
    double value = 0;  ///< Of that formula, at the system's time.
    int node = -1;     ///< Its symbol, or else all of its expression.
    bool varies = false;
    std::string text = {};  ///< Of one that varies.

    /// Whether no parameter can bring its term to life.
    bool is_absent() const { return formula.is_constant() && value == 0; }
};

/// The mobility that takes a field down the potential of field `of`, along each axis.
struct MobilityEntry {
    int of = 0;
    std::vector<Coefficient> along;  ///< One for all axes, or one each.
};

/// One field's equation. Its expressions are numbers of nodes of the system's graph, or −1 where there is
/// none.
struct FieldEquation {
    bool is_typed = false;  ///< It has a `rate`, and is no gradient flow.
    bool has_source = false;
    int rate = -1;       ///< ∂u/∂t
    int potential = -1;  ///< μ = δF/δu
    /// What the stabiliser S multiplies, in a semi-implicit step: the mobility's operator on the direction.
    int damping = -1;
    /// Where the mobility is diagonal in k, its part of the rate is −mobility × this multiplier × μ.
    int relaxation = -1;
    /// That is all of the rate.
    bool only_relaxes = false;
    /// Its thermal noise is not in `rate`, but is added to each mode by the scheme.
    bool has_mode_noise = false;
    /// L(k) of the energy (V/2) Σ L |û|².
    int energy_symbol = -1;
    Conservation conservation;
    bool conserved = false;  ///< With the present parameters.

    std::vector<MobilityEntry> mobilities;  ///< Its own first; none for a typed field.
    Coefficient kappa;
    Coefficient mobility;  ///< Its own where that is one number, 0 for a typed field, and else 1.
    Coefficient order;     ///< s
    Coefficient kT;
    Coefficient long_range;  ///< σ
    Coefficient misfit;      ///< ε

    /// For the host: ∂f/∂u, ∂²f/∂u², and a mobility that is not one number, all as for `EquationSystem::f`.
    Formula derivative;
    Formula curvature;
    std::optional<Formula> varying_mobility;
    Formula initial;  ///< Of a place; 0 where it comes from a file.

    bool is_conserved() const { return conserved; }
};

/// An expression that a run reports.
struct Observable {
    std::string name;
    int node = -1;
};

/// A scenario's equations, parsed and with all shorthand expanded, and with their coefficients worked out for
/// one moment.
///
/// The symbols of a formula for the host are the fields, and then `parameters`. Those of a formula of a place
/// are x, y, z, `parameters`, and then one for each random number.
class EquationSystem {
public:
    static constexpr int coordinates = 3;
    /// Deep quenches take several times as long with a lower one.
    static constexpr double default_log_floor = 1e-4;

    /// At t = 0. Throws KeyError.
    explicit EquationSystem(const Scenario& scenario);

    OperatorGraph graph;
    std::vector<FieldEquation> fields;
    std::array<Coefficient, 3> stiffness;  ///< C₁₁, C₁₂, C₄₄
    std::optional<Formula> mask;           ///< Of a place.
    std::vector<double> parameters;        ///< Those of the scenario, then the log floor, and the time.

    /// The density of F. It is the sum of a pointwise part, the fields' `energy_symbol`, and the rest.
    int energy = -1;
    int local_energy = -1;
    int other_energy = -1;
    int log_argument = -1;  ///< The least of all logarithms of the fields.
    std::vector<Observable> measures;
    std::vector<Observable> outputs;
    /// What users call some nodes: coordinates, definitions and potentials.
    std::map<int, std::string> labels;

    /// For the host: the energy density of uniform fields in the middle of the box, and its least logarithm.
    Formula f;
    std::optional<Formula> least_log_argument;

    /// All its fields are gradient flows of a pointwise energy, whose coefficients are the same everywhere.
    /// Only a mobility may depend on the fields. Then f says all about its phases and its time scales.
    bool is_plain = true;

    int field_count() const { return static_cast<int>(fields.size()); }
    bool has_energy() const { return energy >= 0; }
    /// Whether they differ in numbers alone, so that the same kernels serve both.
    bool has_same_form(const EquationSystem& other) const;

    /// Throws a KeyError where a coefficient leaves its range then.
    void set_time(double time);
    std::vector<double> parameters_at(double time) const;
    /// All that drives it from outside: the parts of its equations that follow the time, and then the
    /// parameters.
    std::vector<double> drives_at(double time) const;
    /// Whether that parameter is a formula of the time. One of the place is not, since it has no single
    /// value.
    bool is_scheduled(int parameter) const {
        return std::ranges::count(schedules_, parameter, &std::pair<int, Coefficient>::first) > 0;
    }
    double log_floor() const { return parameters[parameters.size() - 2]; }
    double time() const { return parameters.back(); }
    /// Whether a formula whose parameters start at that symbol changes with time.
    bool follows_time(const Formula& formula, int first_parameter) const;

    /// Whether the equations change with time, and whether they or the reports do.
    bool is_driven() const { return driven_; }
    bool needs_time() const { return needs_time_; }
    /// Whether its energy must fall. Noise, ramps and sources do work.
    bool is_dissipative() const {
        return descends_ && has_passive_mobilities_ && !is_noisy() && !is_driven();
    }
    bool has_thermal_noise(const FieldEquation& field) const;
    bool is_noisy() const { return noisy_; }

    /// The value of a formula for the host where the fields have those values.
    double at(const Formula& formula, std::span<const double> u) const;
    double at(const Formula& formula, double u) const { return at(formula, std::span(&u, 1)); }

    /// What a misfit adds to f″ along the softest of ⟨100⟩, ⟨110⟩ and ⟨111⟩ that a grid of so many axes
    /// holds.
    double least_strain_cost(const FieldEquation& field, int axes) const;

    /// ∂(initial)/∂(parameter), where that is a constant, and else 0. Such a parameter sets the mean.
    double mean_shift_per_unit(int field, int parameter) const;

private:
    friend class SystemReader;

    void work_out_coefficients(std::span<const double> symbols);
    void check_stiffness() const;
    /// Whether the symmetric part of their matrix is known to have no negative eigenvalue.
    bool are_mobilities_passive() const;

    std::vector<std::pair<int, Coefficient>> schedules_;  ///< Parameters that follow the time, by place.
    std::vector<Formula> drives_;
    bool driven_ = false;
    bool needs_time_ = false;
    bool descends_ = true;
    bool has_passive_mobilities_ = true;
    bool noisy_ = false;
};

/// Whether `after` starts from other fields than `before` does, other than by a shift of their means.
bool start_differs(const Scenario& before, const Scenario& after);

}  // namespace spinodal

#pragma once

#include "engine/compiler/graph/conservation.hpp"
#include "engine/compiler/graph/logarithms.hpp"
#include "engine/model/scenario/maps.hpp"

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
    int other = -1;         ///< Of a mobility towards a member of a family: the field that j stands for.

    /// Whether no parameter can bring its term to life.
    bool is_absent() const { return formula.is_constant() && value == 0; }
};

/// The mobility that takes a field down the potential of field `of`, along each axis.
struct MobilityEntry {
    int of = 0;
    std::vector<Coefficient> along;  ///< One for all axes, or one each.
};

/// A formula of a place, for the host.
struct PlaceFormula {
    Formula formula;
    /// The symbols that stand for a voronoi(), each with its number of cells. Any other symbol after the
    /// parameters is a map or a random number.
    std::map<int, Formula> tessellations = {};

    /// A random number, by the field whose start draws it, or −1 for the mask, and by its place among the
    /// numbers of that formula.
    struct Draw {
        int field = -1;
        int call = 0;
    };
    /// The symbols of a definition's random numbers. They are those of the first formula that uses it.
    std::map<int, Draw> shared = {};
    /// The symbols that stand for maps, each with the number of its own.
    std::map<int, std::size_t> maps = {};
};

/// What a contact angle needs to know of its field. The numbers are those of symbols, which the system keeps
/// up to date.
struct Wetting {
    std::string key;
    int low = -1;  ///< The two phases.
    int high = -1;
    int tension = -1;
    int barrier = -1;            ///< The height of f over their tangent, midway between them.
    Formula further_kappa = {};  ///< For the host: any cost of gradients besides a uniform `kappa`.
    std::vector<Coefficient> angles = {};
    std::vector<double> parameters = {};  ///< For which the phases were found.
};

/// Something that must hold for the equations to have a solution: the mean of `defect` is at most that of
/// `allowance`.
struct Requirement {
    std::string key;
    std::string problem;  ///< With {} for the mean defect, and then for the mean of each figure.
    int defect = -1;
    int allowance = -1;
    std::vector<int> figures = {};
};

/// One field's equation. Its expressions are numbers of nodes of the system's graph, or −1 where there is
/// none.
struct FieldEquation {
    bool is_typed = false;  ///< It is no gradient flow.
    bool has_source = false;
    bool source_has_derivatives = false;  ///< Or any other operator but a mean.
    bool has_wall_values = false;
    bool bends_at_walls = false;  ///< It has a slope there, so its spectrum has a heavy tail.
    int rate = -1;                ///< ∂u/∂t
    int potential = -1;           ///< μ = δF/δu
    /// What users see of it, where that is not what the state keeps. A field that is solved for keeps
    /// nothing.
    int shown = -1;
    /// What the state is to keep after a change from outside, where that is not whatever it was given.
    int settled = -1;
    /// What the state keeps after each step: first its value within its bounds, where its direction is the
    /// state before; and then its update.
    int bounded = -1;
    int updated = -1;
    /// A field with a nonlinear solve keeps its solution. This is a damped step of Newton's method from
    /// there.
    int improved = -1;
    /// The potential that holds a conserved field within its bounds.
    int penalty = -1;
    /// Those of its bounds that are plain numbers.
    std::vector<double> fixed_bounds;
    /// Of a velocity: the stiff part of its Jacobian, and a Laplacian that stands in for that.
    int viscous = -1;
    int viscous_symbol = -1;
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
    Coefficient misfit;      ///< ε, where it is one formula.

    /// For the host: ∂f/∂u, ∂²f/∂u², and a mobility that is not one number, all as for `EquationSystem::f`.
    Formula derivative;
    Formula curvature;
    std::optional<Formula> varying_mobility;
    PlaceFormula initial;  ///< 0 where it comes from a file.
    std::optional<Wetting> wetting;
    std::vector<Coefficient> at_walls;  ///< Its values there.
    /// The first field of its family, or itself.
    int family = 0;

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

    /// An empty one, which a SystemReader fills in. equations_of() does both.
    EquationSystem(const Scenario& scenario, int order);

    OperatorGraph graph;
    std::vector<FieldEquation> fields;
    std::array<Coefficient, 3> stiffness;  ///< C₁₁, C₁₂, C₄₄
    std::optional<PlaceFormula> mask;
    std::optional<PlaceFormula> surface;
    std::vector<std::shared_ptr<const MapValues>> maps;
    std::vector<double> parameters;  ///< Scenario::values(), and then the time.

    /// The density of F. It is the sum of a pointwise part, the fields' `energy_symbol`, and the rest.
    int energy = -1;
    int local_energy = -1;
    int other_energy = -1;
    Logarithms logarithms;
    /// Their least argument over its scale: of the fields as they are shown, and with solutions worked out.
    int log_argument = -1;
    int log_argument_of_state = -1;
    /// Why it has the derivatives that it has, as the end of a sentence.
    std::string choice_of_derivatives;
    /// Whether stabilised explicit steps can take it; and whether nothing else will do, since a solve over
    /// the whole box would seed an unstable state.
    bool suits_explicit_steps = false;
    bool needs_explicit_steps = false;
    /// See dilute.hpp.
    bool is_dilute = false;
    bool has_chained_fluxes = false;
    int stop = -1;  ///< The run ends where this rises above 0.
    std::vector<Observable> measures;
    std::vector<Observable> outputs;
    std::vector<Requirement> requirements;
    std::vector<Formula> timed_coefficients;  ///< Those that follow the time.
    std::optional<Coefficient> viscosity;
    std::optional<Coefficient> density;
    std::optional<Coefficient> drag;
    /// Those that vary, of solved fields that a multigrid could take and of a solid.
    std::vector<int> solve_coefficients;
    /// One of those is so steep somewhere that the fluxes of solved fields are taken as layers (layers.hpp),
    /// and a solid is staggered. A stiffness that jumps counts as that too.
    bool has_high_contrast = false;
    bool has_sharp_stiffness = false;
    /// Where spectral derivatives cannot do what a key asks for: that key, and what it asks for.
    std::optional<std::pair<std::string, std::string>> beyond_spectral;
    /// Whether any term asks for the distance to the true edge of a mask, and for its area.
    bool asks_for_reach = false;
    bool asks_for_area = false;
    /// What users call some nodes: coordinates, definitions and potentials.
    std::map<int, std::string> labels;

    /// For the host: the energy density of uniform fields in the middle of the box, and its least logarithm.
    Formula f;
    std::optional<Formula> least_log_argument;

    /// All its fields are gradient flows of a pointwise energy, whose coefficients are the same everywhere.
    /// Only a mobility may depend on the fields. Then f says all about its phases and its time scales.
    bool is_plain = true;

    /// A mask or a wall makes terms stiff that no division in k stands for.
    bool has_stiff_walls = false;
    /// With more fields than this, the work that goes with the square of their number is left out.
    static constexpr int few_fields = 8;
    /// The fields that the host studies: all, or among many, the first and the last of each family.
    std::vector<int> studied_fields() const;

    /// The field whose mean f″ stands for that one's.
    int curvature_source(int field) const {
        return field_count() > few_fields ? fields[field].family : field;
    }

    int field_count() const { return static_cast<int>(fields.size()); }
    /// The fields from this one on are the components of a velocity.
    int first_velocity() const;
    /// For each field, whether it has a rate.
    std::vector<bool> evolving_fields() const;
    /// Whether nothing in it changes with time.
    bool is_steady() const;
    /// Whether it has no random numbers, maps or grains.
    bool is_of_place_alone(const PlaceFormula& place) const {
        return place.formula.symbol_count() <= coordinates + std::ssize(parameters);
    }

    bool has(int FieldEquation::*node) const {
        return std::ranges::any_of(fields, [&](const FieldEquation& field) { return field.*node >= 0; });
    }
    bool has_penalties() const { return has(&FieldEquation::penalty); }
    bool has_bounds() const { return has(&FieldEquation::bounded) || has_penalties(); }
    /// Whether more happens to a state than what its rates say.
    bool changes_after_steps() const {
        return has(&FieldEquation::bounded) || has(&FieldEquation::updated) || has(&FieldEquation::improved);
    }
    bool has_energy() const { return energy >= 0; }
    /// Whether they differ in numbers alone, so that the same kernels serve both.
    bool has_same_form(const EquationSystem& other) const;

    /// Throws a KeyError where a coefficient leaves its range then.
    void set_time(double time);
    std::vector<double> parameters_at(double time) const;
    /// With each parameter that is a formula of the time replaced by that formula.
    Expression with_schedules(Expression root) const;
    /// Whether that parameter is a formula of the time. One of the place is not, since it has no single
    /// value.
    bool is_scheduled(int parameter) const {
        return std::ranges::count(schedules_, parameter, &std::pair<int, Coefficient>::first) > 0;
    }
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
    void find_phases(int field);
    /// Whether the symmetric part of their matrix is known to have no negative eigenvalue.
    bool are_mobilities_passive() const;

    std::vector<std::pair<int, Coefficient>> schedules_;  ///< Parameters that follow the time, by place.
    bool has_host_formulas_ = false;
    bool driven_ = false;
    bool needs_time_ = false;
    bool descends_ = true;
    bool has_passive_mobilities_ = true;
    bool noisy_ = false;
    bool is_elastic_ = false;
};

}  // namespace spinodal

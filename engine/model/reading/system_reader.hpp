#pragma once

#include "engine/model/physics/bounds.hpp"
#include "engine/model/physics/elasticity.hpp"
#include "engine/model/physics/fluid.hpp"
#include "engine/model/physics/newton.hpp"
#include "engine/model/physics/wall_conditions.hpp"
#include "engine/model/reading/key_reader.hpp"
#include "engine/model/scenario/keys.hpp"

namespace spinodal {

/// Fills in an EquationSystem from its scenario. The energy and the rates are read when they are first asked
/// for, so they may refer to each other in any order that is no cycle.
class SystemReader {
public:
    SystemReader(const Scenario& scenario, EquationSystem& system);

    /// Throws KeyError.
    void read();

private:
    const Field& table(int field) const { return *fields_[field].table; }
    std::string key_of(int field, const std::string& name) const { return field_key(table(field), name); }

    // system_reader.cpp: coefficients, the energy and the rates.
    KeyReader::Services services();
    void read_shape();
    void read_parameters();
    /// One that is not uniform is read later, unless it must be.
    Coefficient coefficient(const std::string& key, const std::string& text, const std::string& name,
                            int field = KeyReader::nobody, int other = KeyReader::nobody);
    Coefficient uniform_coefficient(const std::string& key, const std::string& text, const std::string& name,
                                    int field = KeyReader::nobody);
    Expression read_varying(Coefficient& coefficient, int field = KeyReader::nobody);
    void refuse_noise(const std::string& key, Expression expression);
    void read_coefficients(int field);
    void read_mobility(int field);
    Expression potential(int field);
    /// Without thermal noise.
    Expression rate(int field);
    /// The same without its limits.
    Expression free_rate(int field);
    Expression typed_rate(int field);
    Expression gradient_flow(int field);
    void require_mobility(const Coefficient& mobility);
    /// A rate or a source.
    Expression read_term(const std::string& key, const std::string& text, int field);
    /// Marks something as being read, and refuses it if it is so already.
    void enter(const std::string& name);
    /// Notes that a key asks for something that spectral derivatives cannot do.
    void need_stencils(const std::string& key, const std::string& what);
    void add_thermal_noise();

    // limit_reader.cpp
    const Limits& bounds(int field);
    /// `force` is its potential, or its typed rate.
    Expression penalty(int field, Expression force);
    /// Whether its equation only moves it from place to place, but for any source.
    bool is_conserved(int field);
    /// Itself alone, where it has no total.
    std::vector<int> members_with_total(int field) const;
    Expression counterflow(int field, const std::vector<Expression>& potentials);
    Expression weight(int field);
    /// 0 for an empty slot of a sparse family, and else 1.
    Expression occupied(int field);
    void limit_rates(int field);
    void limit_values(int field);
    Expression read_total(int field);
    void read_updates();
    void require_uniform(int field, const std::string& key, Expression value);
    void require_sparse();

    // observable_reader.cpp
    void read_observables();
    /// Once all equations are read, makes their fluxes mean the same in every other formula.
    void share_fluxes();

    // wall_reader.cpp
    struct WallPart {
        int wall;
        std::string key;
        std::string formula;
        Expression share;  ///< 1 where it holds, and else 0.
    };
    std::vector<WallPart> wall_parts(int field, Wall::Kind kind);
    void read_wall_values(int field);
    Expression read_wall_energies();
    Expression contact_energy(int field, const WallPart& part);
    /// What the walls add to the rest of that field's equation.
    Expression read_inflow(int field, Expression equation);
    /// What flows in where walls hold the potential. Unless it `counts_walls`, they hold it at 0.
    Expression read_baths(int field, Expression potential, bool counts_walls);

    // flow_reader.cpp
    Expression read_positive(Coefficient& coefficient);
    FluidWall read_fluid_wall(int wall);
    const Fluid& fluid();
    std::vector<int> capillary_fields() const;
    Vector force();
    void require_balanced_inflow();
    Fluid::Balance acceleration(const Vector& kept);
    Expression pressure();
    /// As formulas have it.
    Vector velocity();
    Vector kept_velocity(Symbol::Kind kind);
    void read_momentum();

    // solid_reader.cpp
    bool has_misfit() const;
    /// Whether its energy is that of dilatation_response().
    bool is_plain_solid() const;
    Tensor read_tensor(const std::string& key, const Formulas& formulas, int field);
    Stiffness read_stiffness();
    ExpressionMatrix read_stiffness_table();
    Expression read_pressure();
    void require_borne(const Tensor& load);
    const Equilibrium& equilibrium();

    // constraint_reader.cpp
    /// With each field that is solved for replaced by its solution, other than that one.
    Expression with_solutions(Expression root, int except = KeyReader::nobody);
    Equation read_equation(int field);
    /// Solves for those fields, which need no other that is still unknown but those of later kinds.
    std::vector<Root> solve_group(const std::vector<Equation>& equations, bool is_in_place);
    void solve_fields();
    void bind_solutions();

    // system_traits.cpp
    void bind_logarithms();
    void derive_host_formulas();
    void derive_traits();

    const Scenario& scenario_;
    const std::vector<RunField> fields_;
    EquationSystem& system_;
    OperatorGraph& graph_;
    Walls walls_;
    WallConditions conditions_{fields_, walls_};
    KeyReader keys_;
    /// The terms of the equations that may hold fluxes, each with its field.
    std::vector<std::pair<Expression, int>> flux_terms_;
    std::map<int, Expression> free_rates_;
    std::map<int, Limits> bounds_;
    std::map<int, Expression> solutions_;
    bool has_coefficients_ = false;
    Expression typed_energy_;
    std::unique_ptr<Fluid> fluid_;
    std::optional<Vector> velocity_;
    std::optional<Fluid::Balance> stokes_flow_;
    Expression density_;
    Expression pressure_;
    std::optional<Equilibrium> equilibrium_;
    std::vector<std::string> being_read_;
    /// For each field whose rate another equation uses, the symbol that stands for its thermal noise
    /// meanwhile.
    std::map<int, Expression> borrowed_noise_;
};

}  // namespace spinodal

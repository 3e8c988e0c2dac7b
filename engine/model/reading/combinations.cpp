#include "engine/model/reading/combinations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/model/scenario/keys.hpp"

namespace spinodal {
namespace {

void refuse_if(bool clash, const std::string& key, const std::string& what, const std::string& other,
               const std::string& cure) {
    if (clash)
        throw KeyError(key, fmt::format("{} is not supported together with {}. {}", what, other, cure));
}

bool is_fractional(const FieldEquation& field) {
    return field.order.value != 0 && field.order.value != 1;
}

void check_shaped(const FieldEquation& field, const std::string& shape) {
    const std::string cure = "It is defined by the modes of a plain box, so remove one of them";
    refuse_if(is_fractional(field), field.order.key, "a fractional order", shape, cure);
    refuse_if(!field.long_range.is_absent(), field.long_range.key, "the long-range term", shape, cure);
}

void check_curved_space(const Scenario& scenario) {
    const bool is_on_surface = !scenario.surface.empty();
    const std::string cure = "Remove one of them";
    refuse_if(scenario.elasticity.is_set() && (is_on_surface || scenario.is_radial()), "elasticity.c11",
              "elasticity", is_on_surface ? "grid.surface" : "grid.coordinates", cure);
    refuse_if(is_on_surface && scenario.flow.is_set(), "flow.viscosity", "a flow", "grid.surface", cure);
    for (const Field& field : scenario.fields)
        refuse_if(is_on_surface && field.walls.at(Wall::mask).is_set(), wall_key(field, Wall::mask),
                  "a condition on the edge of a mask", "grid.surface",
                  "End the surface at a wall of the box instead");
}

/// Nothing that a user has set may go without an effect.
void check_typed(const Field& field, const FieldEquation& equation, bool has_energy) {
    const auto refuse = [&](bool is_set, const char* name, const char* cure) {
        refuse_if(is_set, field_key(field, name), name,
                  field_key(field, !field.rate.empty()   ? "rate"
                                   : field.solve.empty() ? "update"
                                                         : "solve") +
                      ", which is the whole equation",
                  cure);
    };
    refuse(!field.source.empty(), "source", "Add the source to the rate");
    refuse(field.mobility != Field().mobility, "mobility",
           "Write the mobility into the rate, and leave this key at 1");
    refuse(field.order != Field().order, "order", "Leave this key at 1");
    refuse(!equation.kT.is_absent(), "kT",
           "Write the noise into the rate with white(), and leave this key at 0");
    for (const Coefficient* term : {&equation.kappa, &equation.long_range, &equation.misfit}) {
        if (!has_energy && !term->is_absent())
            throw KeyError(term->key,
                           "adds a term to model.free_energy, but there is none. Set it to 0, and write the "
                           "term into the rate");
    }
}

void check_walls(const Field& field, const FieldEquation& equation, bool has_energy) {
    for (std::size_t wall = 0; wall < field.walls.size(); ++wall) {
        const Wall& own = field.walls.at(wall);
        if (own.has(Wall::Kind::potential) && (!field.is_gradient_flow() || equation.order.value != 1))
            throw KeyError(wall_key(field, wall),
                           "a potential drives the flux of a conserved gradient flow, which this field is "
                           "not. Give the wall a value or a flux");
        if (!own.has(Wall::Kind::angle) && !own.has(Wall::Kind::energy)) continue;
        if (!has_energy)
            throw KeyError(wall_key(field, wall),
                           "adds a term to model.free_energy, but there is none. Write the equation with an "
                           "energy, or give the wall a value or a flux");
        refuse_if(!field.solve.empty(), wall_key(field, wall), "an angle or an energy",
                  field_key(field, "solve"), "Give the wall a value or a flux");
    }
}

void check_mobility(const EquationSystem& system, const FieldEquation& field) {
    const std::string& key = field.mobility.key;
    refuse_if(field.varying_mobility && is_fractional(field), key, "a mobility that is not one number",
              "a fractional " + field.order.key, "Choose order 0 or 1");
    refuse_if(field.mobilities[0].along.size() > 1 && field.order.value == 0, key,
              "a mobility along each axis", "order 0, where nothing flows along them", "Give one mobility");
    for (const MobilityEntry& entry : field.mobilities) {
        const FieldEquation& other = system.fields[entry.of];
        refuse_if(
            system.has_thermal_noise(field) && (other.is_typed || other.order.value != field.order.value),
            field.kT.key, "thermal noise", "a mobility between fields of different kinds or orders",
            "No noise balances such a pair. Give them one order");
    }
}

}  // namespace

void refuse_meaningless(const Scenario& scenario, const EquationSystem& system) {
    const std::string unchanging = "Use numbers, and parameters that do not follow t";
    const std::string shape = scenario.shaping_key();
    check_curved_space(scenario);
    refuse_if(system.surface && (system.follows_time(system.surface->formula, EquationSystem::coordinates) ||
                                 !system.is_of_place_alone(*system.surface)),
              "grid.surface", "a surface", "the time, a map or random numbers", unchanging);
    refuse_if(!shape.empty() && scenario.dealias != "none", "fft.dealias", "dealiasing", shape,
              "Choose \"none\"");
    refuse_if(!system.graph.is_spectral() && scenario.dealias != "none", "fft.dealias", "dealiasing",
              "the stencils of grid.derivatives", "Choose \"none\"");
    refuse_if(system.mask && system.follows_time(system.mask->formula, EquationSystem::coordinates),
              "grid.mask", "a mask", "a dependence on the time", unchanging);
    if (!scenario.flow.initial.empty() && !scenario.flow.has_inertia())
        throw KeyError("flow.initial",
                       "has no effect on Stokes flow, which follows its forces at once. Set flow.density, or "
                       "remove this key");
    const std::vector<RunField> fields = scenario.run_fields();
    for (std::size_t i = 0; const FieldEquation& field : system.fields) {
        check_walls(*fields[i].table, field, !scenario.free_energy.empty());
        refuse_if(field.has_wall_values && is_fractional(field), field.order.key, "a fractional order",
                  "a value on a wall", "Choose order 0 or 1");
        refuse_if(system.follows_time(field.order.formula, system.field_count()), field.order.key, "an order",
                  "a dependence on the time", unchanging);
        field.is_typed ? check_typed(*fields[i].table, field, !scenario.free_energy.empty())
                       : check_mobility(system, field);
        if (!shape.empty()) check_shaped(field, shape);
        ++i;
    }
}

void refuse_unfit_scheme(const Scenario& scenario, const EquationSystem& system) {
    const bool takes_noise = scenario.scheme == "semi-implicit" || scenario.scheme == "midpoint";
    refuse_if(scenario.tolerance && takes_noise, "time.tolerance", "a tolerance",
              "the " + scenario.scheme + " scheme, which takes fixed steps only",
              "Remove it, or choose another time.scheme");
    if (const Field* sparse = scenario.sparse_family())
        refuse_if(scenario.scheme != "auto" && scenario.scheme != "chebyshev", "time.scheme", "this scheme",
                  "the sparse family " + sparse->name, "Choose \"auto\"");
    if (!system.is_noisy()) return;
    const auto warm = std::ranges::find_if(
        system.fields, [&](const FieldEquation& field) { return system.has_thermal_noise(field); });
    const bool is_thermal = warm != system.fields.end();
    const char* what = is_thermal ? "thermal noise" : "white()";
    refuse_if(scenario.tolerance.has_value(), is_thermal ? warm->kT.key : "time.tolerance", what,
              "time.tolerance", "Noise needs fixed steps, so remove the tolerance");
    refuse_if(scenario.scheme != "auto" && !takes_noise, is_thermal ? warm->kT.key : "time.scheme", what,
              fmt::format("time.scheme = \"{}\"", scenario.scheme), "Choose \"auto\"");
}

}  // namespace spinodal

#include "engine/model/reading/system_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/equations/shorthand.hpp"
#include "engine/model/reading/combinations.hpp"
#include "engine/model/reading/default_kappa.hpp"
#include "engine/model/scenario/keys.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

Formula number_formula(double value) {
    return Formula(std::vector{Node{.value = value}});
}

bool is_linear_in_noise(Expression term) {
    OperatorGraph& graph = graph_of(term);
    const Expression stand_in = graph.find(Kind::direction);
    const Expression noisy_part = tangent(
        term, [&](Expression symbol) { return graph.depends(symbol, on_noise) ? stand_in : Expression(); });
    const auto jumps_with_noise = [&](Expression node) {
        return (node.node().op == Op::step || node.node().op == Op::floor) && graph.depends(node, on_noise);
    };
    return !graph.depends(noisy_part, on_noise) &&
           std::ranges::none_of(nodes_under({term}), jumps_with_noise);
}

}  // namespace

SystemReader::SystemReader(const Scenario& scenario, EquationSystem& system)
    : scenario_(scenario),
      fields_(scenario.run_fields()),
      system_(system),
      graph_(system.graph),
      walls_(graph_),
      keys_(scenario, graph_, walls_, services()) {}

KeyReader::Services SystemReader::services() {
    KeyReader::Services services;
    services.potential = [this](int field) { return conditions_.quoted(potential(field)); };
    services.rate = [this](int field) {
        if (!table(field).solve.empty())
            throw InputError(fields_[field].name + " is solved for, so it has no rate");
        const Expression own = conditions_.quoted(rate(field));
        if (being_read_.empty() || !system_.has_thermal_noise(system_.fields[field])) return own;
        if (!borrowed_noise_.contains(field))
            borrowed_noise_[field] = graph_.declare({Kind::thermal, "", field});
        return own + borrowed_noise_[field];
    };
    if (scenario_.flow.is_set()) {
        services.names["v"] = [this] { return std::make_from_tuple<Value>(velocity()); };
        services.names["pressure"] = [this] { return pressure(); };
        for (int axis = 0; axis < 3; ++axis)
            services.names[{'v', "xyz"[axis]}] = [this, axis] { return velocity().at(axis); };
    }
    for (std::size_t i = 0; i < tensor_components.size() && scenario_.elasticity.is_set(); ++i) {
        services.names[std::string("stress.") + tensor_components.at(i)] = [this, i] {
            return equilibrium().stress.at(i);
        };
        services.names[std::string("strain.") + tensor_components.at(i)] = [this, i] {
            return equilibrium().strain.at(i);
        };
    }
    return services;
}

void SystemReader::read() {
    keys_.check_definitions(services());
    system_.fields.resize(fields_.size());
    system_.has_stiff_walls = !graph_.is_spectral() || (scenario_.flow.has_inertia() && graph_.walls() != 0);
    read_parameters();
    read_shape();
    for (int i = 0; i < system_.field_count(); ++i) {
        read_coefficients(i);
        read_mobility(i);
        read_wall_values(i);
    }
    const Elasticity& elastic = scenario_.elasticity;
    for (int i = 0; const auto& [name, text] :
                    {std::pair("c11", elastic.c11), {"c12", elastic.c12}, {"c44", elastic.c44}})
        system_.stiffness.at(i++) =
            coefficient(std::string("elasticity.") + name, text.empty() ? "0" : text, name);
    system_.is_elastic_ = (has_misfit() || !is_plain_solid()) && elastic.stiffness.empty();
    if (scenario_.flow.is_set())
        system_.viscosity = coefficient("flow.viscosity", scenario_.flow.viscosity, "viscosity");
    if (scenario_.flow.has_inertia())
        system_.density = coefficient("flow.density", scenario_.flow.density, "density");
    if (!scenario_.flow.drag.empty()) system_.drag = coefficient("flow.drag", scenario_.flow.drag, "drag");
    system_.set_time(0);
    refuse_meaningless(scenario_, system_);

    has_coefficients_ = true;
    if (!scenario_.free_energy.empty()) potential(0);
    if (scenario_.flow.is_set()) read_momentum();
    for (int i = 0; i < system_.field_count(); ++i) rate(i);
    read_updates();
    read_observables();
    add_thermal_noise();
    share_fluxes();
    bind_logarithms();
    bind_solutions();
    derive_host_formulas();
    derive_traits();
    system_.set_time(0);
    require_sparse();
    refuse_unfit_scheme(scenario_, system_);
}

/// It comes before the starts, so that the random numbers of a mask do not depend on them. A solid, and a
/// fluid that passes the edge or is moved by it, need the staircase.
void SystemReader::read_shape() {
    if (!scenario_.surface.empty()) system_.surface = keys_.read_surface();
    if (!scenario_.mask.formula.empty()) system_.mask = keys_.of_place("grid.mask", scenario_.mask.formula);
    const auto jumps = [](const Node& node) { return node.op == Op::step || node.op == Op::floor; };
    const bool is_smooth = system_.mask && system_.is_of_place_alone(*system_.mask) &&
                           std::ranges::none_of(system_.mask->formula.nodes(), jumps);
    graph_.has_cut_cells = system_.surface || (is_smooth && !scenario_.elasticity.is_set() &&
                                               scenario_.flow.wall(Wall::mask).ends_with("slip"));
}

void SystemReader::read_parameters() {
    for (const Parameter& parameter : scenario_.parameters) {
        if (keys_.is_placed(parameter)) {
            if (graph_.depends(keys_.number(parameter_key(parameter), parameter.schedule),
                               on_fields | on_noise))
                throw KeyError(parameter_key(parameter),
                               "depends on the fields or on noise. Make it a definition");
        } else if (!parameter.schedule.empty()) {
            system_.schedules_.emplace_back(
                &parameter - scenario_.parameters.data(),
                uniform_coefficient(parameter_key(parameter), parameter.schedule, ""));
        }
    }
    system_.parameters = scenario_.values();
    system_.parameters.push_back(0);  // The time.
    for (const auto& [place, schedule] : system_.schedules_) {
        for (const auto& [other, ignored] : system_.schedules_) {
            if (other < place || !schedule.formula.uses(graph_.field_count() + other)) continue;
            throw KeyError(schedule.key,
                           fmt::format("uses {}, which is a formula too and must stand above it",
                                       scenario_.parameters[other].name));
        }
    }
}

Coefficient SystemReader::coefficient(const std::string& key, const std::string& text,
                                      const std::string& name, int field, int other) {
    if (const std::optional<Formula> formula = keys_.uniform(text, field, other))
        return {.key = key,
                .formula = *formula,
                .node = name.empty() ? -1 : graph_.declare_value(name, 0).number};
    return {.key = key, .formula = number_formula(1), .varies = true, .text = text, .other = other};
}

Coefficient SystemReader::uniform_coefficient(const std::string& key, const std::string& text,
                                              const std::string& name, int field) {
    Coefficient read = coefficient(key, text, name, field);
    if (!read.varies) return read;
    keys_.number(key, text, field);  // For any plainer fault.
    throw KeyError(key, "must be the same everywhere. Use numbers, parameters and the time only");
}

Expression SystemReader::read_varying(Coefficient& coefficient, int field) {
    if (coefficient.node < 0) {
        const Expression read = keys_.number(coefficient.key, coefficient.text, field, coefficient.other);
        refuse_noise(coefficient.key, read);
        coefficient.node = read.number;
    }
    return graph_[coefficient.node];
}

void SystemReader::refuse_noise(const std::string& key, Expression expression) {
    if (graph_.depends(expression, on_noise))
        keys_.fail({key, "holds white(), which has a meaning only as a term of a rate or a source"});
}

void SystemReader::read_coefficients(int field) {
    const Field& own = table(field);
    FieldEquation& equation = system_.fields[field];
    const std::string suffix = fields_.size() > 1 ? '_' + fields_[field].name : "";
    const auto read = [&](const char* name, const std::string& text) {
        return coefficient(key_of(field, name), text, name + suffix, field);
    };
    equation.family = field - std::max(fields_[field].number - 1, 0);
    equation.is_typed = !own.is_gradient_flow();
    equation.kappa = read(
        "kappa", own.kappa.empty() ? default_kappas(scenario_)[&own - scenario_.fields.data()] : own.kappa);
    equation.order = uniform_coefficient(key_of(field, "order"), own.order, "order" + suffix, field);
    equation.kT = read("kT", own.kT);
    equation.long_range = read("long_range", own.long_range);
    equation.misfit = read("misfit", own.misfit.is_single() ? own.misfit.formula : "0");
    if (fields_[field].axis >= 0 && !scenario_.flow.initial.empty()) {
        equation.initial = keys_.of_place("flow.initial", scenario_.flow.initial, field);
    } else if (fields_[field].axis < 0 && !own.initial.formula.empty()) {
        equation.initial = keys_.of_place(key_of(field, "initial"), own.initial.formula, field);
    }
}

void SystemReader::read_mobility(int field) {
    const Field& own = table(field);
    FieldEquation& equation = system_.fields[field];
    const std::string key = field_key(own, "mobility");
    const std::string name = fields_.size() > 1 ? "M_" + fields_[field].name : "M";
    equation.mobility = {key, number_formula(equation.is_typed ? 0 : 1)};
    if (equation.is_typed) return;
    const auto part = [&](const std::string& text, const std::string& suffix, int other = KeyReader::nobody) {
        return coefficient(key, text, name + suffix, field, other);
    };
    equation.mobilities = {{field, {}}};
    for (std::size_t axis = 0; axis < own.mobility.list.size(); ++axis)
        equation.mobilities[0].along.push_back(part(own.mobility.list[axis], {'.', "xyz"[axis]}));
    // The name of a family stands for each of its members, unless that has an entry of its own.
    for (int of = 0; of < system_.field_count() && !own.mobility.table.empty(); ++of) {
        const std::vector<Definition>& row = own.mobility.table;
        auto entry = std::ranges::find(row, fields_[of].name, &Definition::name);
        const bool is_shared = entry == row.end() && fields_[of].family != nullptr;
        if (is_shared) entry = std::ranges::find(row, fields_[of].family->name, &Definition::name);
        if (entry == row.end()) continue;
        (of == field ? equation.mobilities[0] : equation.mobilities.emplace_back(MobilityEntry{of, {}}))
            .along = {part(entry->formula, '.' + fields_[of].name, is_shared ? of : KeyReader::nobody)};
    }
    std::vector<Coefficient>& along = equation.mobilities[0].along;
    if (along.empty()) along = {part(own.mobility.table.empty() ? own.mobility.formula : "0", "")};

    const auto varies = [](const MobilityEntry& entry) {
        return entry.along.size() > 1 || entry.along[0].varies;
    };
    if (!varies(equation.mobilities[0])) equation.mobility = along[0];
    if (std::ranges::any_of(equation.mobilities, varies)) equation.varying_mobility.emplace();
}

Expression SystemReader::potential(int field) {
    if (scenario_.free_energy.empty())
        throw InputError("mu() is the derivative of the energy, so it needs model.free_energy");
    if (!system_.has_energy()) {
        enter("the free energy");
        const Expression typed = keys_.number("model.free_energy", scenario_.free_energy);
        refuse_noise("model.free_energy", typed);
        const auto is_extreme = [&](Expression node) {
            return is_operator(node, Operator::largest) && graph_.depends(node, on_fields);
        };
        if (std::ranges::any_of(
                nodes_under({typed}, [](Expression node) { return is_operator(node, Operator::held); }),
                is_extreme))
            keys_.fail({"model.free_energy",
                        "holds maximum() or minimum() of a field, which has no derivative. Use them in a "
                        "rate, a solve or a measure"});
        typed_energy_ = system_.logarithms.extended(typed);
        for (int i = 0; FieldEquation & each : system_.fields) {
            for (Coefficient* term : {&each.kappa, &each.long_range, &each.misfit}) read_varying(*term, i);
            ++i;
        }
        const Expression on_walls = read_wall_energies();
        expand_energy(system_, walls_, typed_energy_, on_walls,
                      is_plain_solid() ? Expression() : equilibrium().energy);
        being_read_.pop_back();
    }
    return graph_[system_.fields[field].potential];
}

Expression SystemReader::rate(int field) {
    FieldEquation& equation = system_.fields[field];
    if (equation.rate >= 0) return graph_[equation.rate];
    if ((table(field).is_limited() && table(field).solve.empty()) || graph_.sparse.holds(field)) {
        limit_rates(field);
    } else {
        equation.rate = free_rate(field).number;
    }
    return graph_[equation.rate];
}

Expression SystemReader::free_rate(int field) {
    if (free_rates_.contains(field)) return free_rates_.at(field);
    enter("rate(" + fields_[field].name + ')');
    const Expression own = table(field).is_gradient_flow() ? gradient_flow(field)
                           : table(field).rate.empty()     ? graph_.constant(0)
                                                           : typed_rate(field);
    being_read_.pop_back();
    return free_rates_[field] = own;
}

Expression SystemReader::typed_rate(int field) {
    const Expression typed =
        conditions_.imposed(read_term(key_of(field, "rate"), table(field).rate, field), field);
    require_uniform(field, key_of(field, "rate"), typed);
    flux_terms_.emplace_back(typed, field);
    return typed + read_inflow(field, typed);
}

/// A field overshoots its phases a little, so a mobility counts as 0 where it is negative. One that is
/// nowhere positive would stop the field for good.
void SystemReader::require_mobility(const Coefficient& mobility) {
    if (!mobility.varies) return;
    const Expression value = graph_[mobility.node];
    const Expression moves = graph_.make(Operator::mean, value.with(Op::step)).with(Op::step);
    system_.requirements.push_back({mobility.key,
                                    "is below 0, at -{:.3g} on average, and nowhere above it, so the field "
                                    "cannot move. Check its sign, and "
                                    "that the fields lie in the range that it was written for",
                                    ((1 - moves) * (-value).with(Op::max, 0)).number,
                                    graph_.constant(0).number});
}

Expression SystemReader::gradient_flow(int field) {
    const Field& own = table(field);
    FieldEquation& equation = system_.fields[field];
    std::vector<Expression> potentials;
    std::vector<Expression> directions;
    for (int i = 0; i < system_.field_count(); ++i) {
        const bool is_held = !system_.fields[i].is_typed && is_conserved(i);
        potentials.push_back(is_held ? potential(i) + penalty(i, potential(i)) : potential(i));
        directions.push_back(graph_.find(Kind::direction, i));
    }
    for (MobilityEntry& entry : equation.mobilities) {
        for (Coefficient& each : entry.along) read_varying(each, field);
    }
    read_varying(equation.kT, field);
    for (const Coefficient& each : equation.mobilities[0].along) require_mobility(each);
    const bool flows = !equation.order.is_absent();
    const Expression typed = conditions_.imposed(
        own.source.empty() ? graph_.constant(0) : read_term(key_of(field, "source"), own.source, field),
        field, flows);
    Expression carried = graph_.constant(0);
    Expression crossing = graph_.constant(0);
    if (scenario_.flow.is_set()) {
        const Vector v = velocity();
        const Vector flux = fluid().each([&](int axis) { return graph_.field(field) * v.at(axis); });
        carried = -fluid().divergence(flux);
        for (int axis = 0; axis < graph_.grid().axes; ++axis)
            crossing = crossing - walls_.carried_across(flux.at(axis), axis);
    }
    equation.damping =
        (mobility_flow(system_, walls_, field, directions) + read_baths(field, directions[field], false))
            .number;
    equation.relaxation = relaxation_of(system_, field).number;
    Expression descent = mobility_flow(system_, walls_, field, potentials) + counterflow(field, potentials);
    if (flows) descent = conditions_.imposed_on_flow(descent, field);
    flux_terms_.emplace_back(flows ? descent + typed : typed, field);
    // A conserved field takes its inflow through the slope of its potential, and has no slope itself.
    const Expression source = typed + read_inflow(field, flows ? typed : descent + typed) +
                              read_baths(field, potentials[field], true) + crossing;
    equation.has_source = !source.equals(0);
    equation.source_has_derivatives = std::ranges::any_of(
        nodes_under({source}), [](Expression node) { return is_operator(node) && !is_reduction(node); });
    equation.only_relaxes = equation.relaxation >= 0 && source.equals(0) && carried.equals(0);
    equation.conservation = conservation_of(equation.has_wall_values ? descent + source : source);
    system_.is_plain &= source.equals(0);
    system_.descends_ &= source.equals(0);
    return descent + source + carried;
}

Expression SystemReader::read_term(const std::string& key, const std::string& text, int field) {
    const Expression term = keys_.number(key, text, field);
    if (graph_.depends(term, on_noise) && !is_linear_in_noise(term))
        throw KeyError(key,
                       "is not linear in white(). White noise has no value at a point, so only a factor "
                       "times it has a meaning");
    return system_.logarithms.extended(term);
}

void SystemReader::enter(const std::string& name) {
    if (!has_coefficients_)
        throw InputError("mu(), rate(), the velocity and the stress belong in the equations");
    const auto earlier = std::ranges::find(being_read_, name);
    if (earlier != being_read_.end()) {
        throw InputError(fmt::format("{} depends on itself, in the cycle {} → {}", name,
                                     fmt::join(earlier, being_read_.end(), " → "), name));
    }
    being_read_.push_back(name);
}

void SystemReader::need_stencils(const std::string& key, const std::string& what) {
    if (!system_.beyond_spectral) system_.beyond_spectral = {key, what};
}

void SystemReader::add_thermal_noise() {
    const auto is_warm = [&](const FieldEquation& field) { return system_.has_thermal_noise(field); };
    if (std::ranges::none_of(system_.fields, is_warm)) return;
    const std::vector<Expression> noise = thermal_noise(system_);
    for (int i = 0; i < system_.field_count(); ++i) {
        FieldEquation& field = system_.fields[i];
        const auto moves_with_it = [&](const FieldEquation& other) {
            return &other != &field && std::ranges::count(other.mobilities, i, &MobilityEntry::of) > 0;
        };
        field.has_mode_noise = is_warm(field) && field.relaxation >= 0 && !field.kT.varies &&
                               !borrowed_noise_.contains(i) &&
                               std::ranges::none_of(system_.fields, moves_with_it);
        const Expression rate = substituted(graph_[field.rate], [&](Expression node) {
            const auto owner =
                std::ranges::find(borrowed_noise_, node, &decltype(borrowed_noise_)::value_type::second);
            return owner == borrowed_noise_.end() ? Expression() : noise[owner->first];
        });
        field.rate = (field.has_mode_noise ? rate : rate + noise[i]).number;
        field.only_relaxes &= field.has_mode_noise || !is_warm(field);
    }
}

}  // namespace spinodal

#include "engine/equations/system_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/equations/calculus.hpp"
#include "engine/equations/combinations.hpp"
#include "engine/equations/logarithms.hpp"
#include "engine/equations/shorthand.hpp"
#include "engine/scenario/keys.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

Formula number_formula(double value) {
    return Formula(std::vector{Node{.value = value}});
}

void refuse_noise(const std::string& key, Expression expression) {
    if (graph_of(expression).depends(expression, on_noise))
        throw KeyError(key, "holds white(), which has a meaning only as a term of a rate or a source");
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
      system_(system),
      graph_(system.graph),
      keys_(
          scenario, graph_, [this](int field) { return potential(field); },
          [this](int field) {
              const Expression own = rate(field);
              if (being_read_.empty() || !system_.has_thermal_noise(system_.fields[field])) return own;
              if (!borrowed_noise_.contains(field))
                  borrowed_noise_[field] = graph_.declare({Kind::thermal, "", field});
              return own + borrowed_noise_[field];
          }),
      floor_(graph_.symbol(graph_.field_count() + static_cast<int>(scenario.parameters.size()))) {}

void SystemReader::read() {
    system_.fields.resize(scenario_.fields.size());
    read_parameters();
    for (int i = 0; i < system_.field_count(); ++i) {
        read_coefficients(scenario_.fields[i], system_.fields[i]);
        read_mobility(i);
    }
    const Elasticity& elastic = scenario_.elasticity;
    for (int i = 0; const auto& [name, text] :
                    {std::pair("c11", elastic.c11), {"c12", elastic.c12}, {"c44", elastic.c44}})
        system_.stiffness.at(i++) =
            uniform_coefficient(std::string("elasticity.") + name, text.empty() ? "0" : text, name);
    if (!scenario_.mask.formula.empty()) system_.mask = keys_.of_place("grid.mask", scenario_.mask.formula);
    system_.set_time(0);
    refuse_meaningless(scenario_, system_);
    has_coefficients_ = true;

    if (!scenario_.free_energy.empty()) potential(0);
    for (int i = 0; i < system_.field_count(); ++i) rate(i);
    read_observables();
    add_thermal_noise();
    derive_host_formulas();
    derive_traits();
    system_.set_time(0);
    refuse_unfit_scheme(scenario_, system_);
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
                system_.parameters.size(),
                uniform_coefficient(parameter_key(parameter), parameter.schedule, ""));
        }
        system_.parameters.push_back(parameter.value);
    }
    system_.parameters.insert(system_.parameters.end(),
                              {scenario_.log_floor.value_or(EquationSystem::default_log_floor), 0});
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
                                      const std::string& name) {
    if (const std::optional<Formula> formula = keys_.uniform(text))
        return {.key = key,
                .formula = *formula,
                .node = name.empty() ? -1 : graph_.declare_value(name, 0).number};
    return {.key = key, .formula = number_formula(1), .varies = true, .text = text};
}

Coefficient SystemReader::uniform_coefficient(const std::string& key, const std::string& text,
                                              const std::string& name) {
    Coefficient read = coefficient(key, text, name);
    if (!read.varies) return read;
    keys_.number(key, text);  // For any plainer fault.
    throw KeyError(key, "must be the same everywhere. Use numbers, parameters and the time only");
}

void SystemReader::read_varying(Coefficient& coefficient) {
    if (coefficient.node >= 0) return;
    const Expression read = keys_.number(coefficient.key, coefficient.text);
    refuse_noise(coefficient.key, read);
    coefficient.node = read.number;
}

void SystemReader::read_coefficients(const Field& field, FieldEquation& equation) {
    const std::string suffix = scenario_.fields.size() > 1 ? '_' + field.name : "";
    const auto read = [&](const char* name, const std::string& text) {
        return coefficient(field_key(field, name), text, name + suffix);
    };
    equation.is_typed = !field.rate.empty();
    equation.kappa = read("kappa", field.kappa.empty() ? field.default_kappa() : field.kappa);
    equation.order = uniform_coefficient(field_key(field, "order"), field.order, "order" + suffix);
    equation.kT = read("kT", field.kT);
    equation.long_range = read("long_range", field.long_range);
    equation.misfit = read("misfit", field.misfit);
    equation.initial =
        keys_.of_place(field_key(field, "initial"), field.initial.file.empty() ? field.initial.formula : "0");
}

void SystemReader::read_mobility(int field) {
    const Field& own = scenario_.fields[field];
    FieldEquation& equation = system_.fields[field];
    const std::string key = field_key(own, "mobility");
    const std::string name = scenario_.fields.size() > 1 ? "M_" + own.name : "M";
    equation.mobility = {key, number_formula(equation.is_typed ? 0 : 1)};
    if (equation.is_typed) return;
    const auto part = [&](const std::string& text, const std::string& suffix) {
        return coefficient(key, text, name + suffix);
    };
    equation.mobilities = {{field, {}}};
    for (std::size_t axis = 0; axis < own.mobility.axes.size(); ++axis)
        equation.mobilities[0].along.push_back(part(own.mobility.axes[axis], {'.', "xyz"[axis]}));
    for (const Definition& entry : own.mobility.row) {
        const auto of = static_cast<int>(std::ranges::find(scenario_.fields, entry.name, &Field::name) -
                                         scenario_.fields.begin());
        (of == field ? equation.mobilities[0] : equation.mobilities.emplace_back(MobilityEntry{of, {}}))
            .along = {part(entry.formula, '.' + entry.name)};
    }
    std::vector<Coefficient>& along = equation.mobilities[0].along;
    if (along.empty()) along = {part(own.mobility.row.empty() ? own.mobility.formula : "0", "")};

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
        typed_energy_ = with_extended_logs(typed, floor_, least_log_);
        for (FieldEquation& each : system_.fields) {
            for (Coefficient* term : {&each.kappa, &each.long_range, &each.misfit}) read_varying(*term);
        }
        expand_energy(system_, typed_energy_);
        being_read_.pop_back();
    }
    return graph_[system_.fields[field].potential];
}

Expression SystemReader::rate(int field) {
    const Field& own = scenario_.fields[field];
    FieldEquation& equation = system_.fields[field];
    if (equation.rate < 0) {
        enter("rate(" + own.name + ')');
        equation.rate =
            (equation.is_typed ? read_term(field_key(own, "rate"), own.rate) : gradient_flow(field)).number;
        being_read_.pop_back();
    }
    return graph_[equation.rate];
}

Expression SystemReader::gradient_flow(int field) {
    const Field& own = scenario_.fields[field];
    FieldEquation& equation = system_.fields[field];
    std::vector<Expression> potentials;
    std::vector<Expression> directions;
    for (int i = 0; i < system_.field_count(); ++i) {
        potentials.push_back(potential(i));
        directions.push_back(graph_.find(Kind::direction, i));
    }
    for (MobilityEntry& entry : equation.mobilities) {
        for (Coefficient& each : entry.along) read_varying(each);
    }
    read_varying(equation.kT);
    const Expression source =
        own.source.empty() ? graph_.constant(0) : read_term(field_key(own, "source"), own.source);
    equation.damping = mobility_flow(system_, field, directions).number;
    equation.relaxation = relaxation_of(system_, field).number;
    equation.has_source = !source.equals(0);
    equation.only_relaxes = equation.relaxation >= 0 && source.equals(0);
    equation.conservation = conservation_of(source);
    system_.is_plain &= source.equals(0);
    system_.descends_ &= source.equals(0);
    return mobility_flow(system_, field, potentials) + source;
}

Expression SystemReader::read_term(const std::string& key, const std::string& text) {
    const Expression term = keys_.number(key, text);
    if (graph_.depends(term, on_noise) && !is_linear_in_noise(term))
        throw KeyError(key,
                       "is not linear in white(). White noise has no value at a point, so only a factor "
                       "times it has a meaning");
    return with_extended_logs(term, floor_, least_log_);
}

void SystemReader::enter(const std::string& name) {
    if (!has_coefficients_) throw InputError("mu() and rate() belong in the equations");
    const auto earlier = std::ranges::find(being_read_, name);
    if (earlier != being_read_.end()) {
        throw InputError(fmt::format("{} depends on itself, in the cycle {} → {}", name,
                                     fmt::join(earlier, being_read_.end(), " → "), name));
    }
    being_read_.push_back(name);
}

void SystemReader::read_observables() {
    const auto observed = [&](Expression read) {
        Expression unwatched;
        return with_extended_logs(without_noise(read), floor_, unwatched).number;
    };
    for (const Definition& measure : scenario_.measures)
        system_.measures.push_back(
            {measure.name, observed(keys_.number(measure_key(measure), measure.formula))});
    for (const std::string& text : scenario_.output_fields) {
        const Value read = keys_.value("output.fields", text);
        if (!read.is_vector() && std::ranges::count(scenario_.fields, text, &Field::name) == 0)
            system_.outputs.push_back({text, observed(read.parts[0])});
        for (int axis = 0; read.is_vector() && axis < graph_.grid().axes; ++axis)
            system_.outputs.push_back({text + '.' + "xyz"[axis], observed(read.parts[axis])});
    }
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

void SystemReader::derive_host_formulas() {
    const int known = graph_.field_count() + static_cast<int>(system_.parameters.size());
    const auto for_host = [&](Expression expression) {
        return graph_.extract(substituted(at_rest(expression), [&](Expression node) {
            if (node.node().op != Op::symbol || node.node().symbol < known) return Expression();
            if (!graph_.is(node, Kind::index)) return graph_.constant(graph_.values[node.node().symbol]);
            return graph_.constant(static_cast<double>(graph_.grid().size.at(graph_.symbol_at(node)->index)) /
                                   2);
        }));
    };
    // Their numbers must not change the order of the nodes, and so of the kernels' lines.
    const OperatorGraph before = graph_;
    if (typed_energy_) system_.f = for_host(typed_energy_);
    if (least_log_) system_.least_log_argument = for_host(least_log_);
    for (int i = 0; FieldEquation & field : system_.fields) {
        field.derivative = system_.f.derivative(i);
        field.curvature = field.derivative.derivative(i++);
        if (field.varying_mobility)
            field.varying_mobility = for_host(graph_[field.mobilities[0].along[0].node]);
    }
    graph_ = before;
}

void SystemReader::find_drives() {
    std::vector<Expression> roots{graph_.symbol(floor_.node().symbol + 1)};  // The time.
    for (const FieldEquation& field : system_.fields) roots.push_back(graph_[field.rate]);
    const auto is_uniform = [&](Expression node) { return graph_.is_uniform(node); };
    for (const Expression node : nodes_under(roots, is_uniform)) {
        if (is_uniform(node) && system_.follows_time(graph_.extract(node), graph_.field_count()))
            system_.drives_.push_back(graph_.extract(node));
    }
}

void SystemReader::derive_traits() {
    const auto follows_time = [&](int node) {
        return node >= 0 && system_.follows_time(graph_.extract(graph_[node]), graph_.field_count());
    };
    const auto watch = [&](const Coefficient& each) {
        system_.driven_ |= system_.follows_time(each.formula, graph_.field_count());
    };
    const bool is_pointwise = !typed_energy_ || !graph_.depends(typed_energy_, on_operators | on_means);
    system_.is_plain &= is_pointwise && !(typed_energy_ && graph_.depends(typed_energy_, on_place));
    // Finite volumes of other derivatives are not exactly each other's adjoints.
    system_.descends_ &= is_pointwise || !graph_.is_masked();
    system_.log_argument = least_log_.number;
    system_.driven_ = follows_time(system_.energy);
    std::ranges::for_each(system_.stiffness, watch);
    for (int i = 0; FieldEquation & field : system_.fields) {
        const Expression rate = graph_[field.rate];
        for (const Coefficient* each : {&field.kappa, &field.kT, &field.long_range, &field.misfit}) {
            watch(*each);
            system_.is_plain &= !each->varies;
        }
        for (const MobilityEntry& entry : field.mobilities) {
            std::ranges::for_each(entry.along, watch);
            system_.is_plain &=
                entry.of == i && entry.along.size() == 1 &&
                !graph_.depends(graph_[entry.along[0].node], on_place | on_operators | on_means);
        }
        if (field.is_typed) {
            field.conservation = conservation_of(rate);
            const Expression x = graph_.find(Kind::direction, i);
            field.damping =
                (field.conservation.leaks.empty() && !field.conservation.is_global ? graph_.laplacian(x) : -x)
                    .number;
            system_.is_plain = system_.descends_ = false;
        }
        system_.driven_ |= follows_time(field.rate);
        system_.noisy_ |= field.has_mode_noise || graph_.depends(rate, on_noise);
        if (field.potential >= 0)
            system_.labels.emplace(field.potential, "mu(" + scenario_.fields[i].name + ')');
        ++i;
    }
    if (system_.driven_ && !system_.is_plain) find_drives();
    system_.needs_time_ = system_.driven_;
    for (const auto* list : {&system_.measures, &system_.outputs}) {
        for (const Observable& each : *list) system_.needs_time_ |= follows_time(each.node);
    }
    for (int axis = 0; axis < graph_.grid().axes; ++axis)
        system_.labels.emplace(graph_.coordinate(axis).number, std::string(1, "xyz"[axis]));
    for (const auto& [name, value] : keys_.definitions_read()) {
        for (std::size_t i = 0; i < value.parts.size(); ++i)
            system_.labels.emplace(value.parts[i].number, value.is_vector() ? name + '.' + "xyz"[i] : name);
    }
}

}  // namespace spinodal

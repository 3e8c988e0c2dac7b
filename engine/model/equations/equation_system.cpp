#include "engine/model/equations/equation_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/equations/phases.hpp"
#include "engine/model/equations/small_waves.hpp"

namespace spinodal {
namespace {

std::vector<std::string> parameter_names(const Scenario& scenario) {
    std::vector<std::string> names = scenario.value_names();
    names.emplace_back("t");
    return names;
}

void work_out(Coefficient& coefficient, std::span<const double> symbols, double least = -INFINITY,
              double most = INFINITY) {
    const double value = coefficient.formula(symbols);
    if (!std::isfinite(value) || value < least || value > most) {
        const double time = symbols.back();
        throw KeyError(coefficient.key, fmt::format("comes to {}{}, but must be {}", value,
                                                    time > 0 ? fmt::format(" at t = {:g}", time) : "",
                                                    std::isinf(least)  ? "a finite number"
                                                    : std::isinf(most) ? "0 or more"
                                                                       : fmt::format("from 0 to {}", most)));
    }
    coefficient.value = value;
}

}  // namespace

EquationSystem::EquationSystem(const Scenario& scenario, int order)
    : graph(grid_of(scenario), scenario.has_outside(), order, scenario.field_names(),
            parameter_names(scenario)),
      maps(maps_of(scenario)) {
    for (int i = 0; const Map& map : scenario.maps) {
        graph.declare({Symbol::Kind::map, map.name, i});
        graph.values.back() = maps[i++]->mean;  // For the host's formulas.
    }
    for (int i = 0; const RunField& field : scenario.run_fields()) {
        if (field.family != nullptr && field.family->is_sparse() && field.number == 1)
            graph.sparse = {i, field.family->stored(), static_cast<int>(maps.size())};
        ++i;
    }
    for (int slot = 0; slot < graph.sparse.count; ++slot) {
        graph.declare({Symbol::Kind::label, fmt::format("label_{}", slot + 1), slot});
        graph.values.back() = slot + 1;
    }
}

std::vector<double> EquationSystem::parameters_at(double time) const {
    std::vector<double> symbols(fields.size());
    symbols.insert(symbols.end(), parameters.begin(), parameters.end());
    symbols.back() = time;
    for (const auto& [place, schedule] : schedules_)
        symbols[fields.size() + place] = schedule.formula(symbols);
    return {symbols.begin() + field_count(), symbols.end()};
}

Expression EquationSystem::with_schedules(Expression root) const {
    // From the last, since each may use those above it.
    for (std::size_t left = schedules_.size(); left > 0; --left) {
        const auto& [place, schedule] = schedules_[left - 1];
        const Expression parameter = root.graph->symbol(field_count() + place);
        const Expression formula = root.graph->insert(schedule.formula);
        root = substituted(root, [&](Expression node) { return node == parameter ? formula : Expression(); });
    }
    return root;
}

std::vector<bool> EquationSystem::evolving_fields() const {
    std::vector<bool> evolve;
    for (const FieldEquation& field : fields)
        evolve.push_back(graph.node(field.rate).op != Op::constant || graph.node(field.rate).value != 0);
    return evolve;
}

bool EquationSystem::is_steady() const {
    const std::vector<bool> evolve = evolving_fields();
    for (std::size_t i = 0; const FieldEquation& field : fields) {
        const bool is_frozen = !field.is_typed && field.mobilities.size() == 1 &&
                               field.mobility.is_absent() && !field.has_source && !viscosity;
        if (evolve[i++] && !is_frozen) return false;
    }
    return !needs_time_ && !has(&FieldEquation::updated);
}

int EquationSystem::first_velocity() const {
    const auto is_velocity = [](const FieldEquation& field) { return field.viscous >= 0; };
    return static_cast<int>(std::ranges::find_if(fields, is_velocity) - fields.begin());
}

bool EquationSystem::has_same_form(const EquationSystem& other) const {
    const auto roots = [](const FieldEquation& field) {
        return std::tuple(field.rate, field.potential, field.relaxation, field.only_relaxes,
                          field.has_mode_noise);
    };
    return graph.has_same_nodes(other.graph) && graph.symbols().size() == other.graph.symbols().size() &&
           graph.order() == other.graph.order() && graph.looked_up == other.graph.looked_up &&
           graph.has_cut_cells == other.graph.has_cut_cells &&
           graph.has_slopes_at_walls == other.graph.has_slopes_at_walls && energy == other.energy &&
           is_dilute == other.is_dilute && has_high_contrast == other.has_high_contrast &&
           is_plain == other.is_plain && std::ranges::equal(fields, other.fields, {}, roots, roots);
}

void EquationSystem::set_time(double time) {
    std::vector<double> symbols = parameters_at(time);
    symbols.insert(symbols.begin(), fields.size(), 0);
    work_out_coefficients(symbols);
    parameters.assign(symbols.begin() + field_count(), symbols.end());
    std::ranges::copy(symbols, graph.values.begin());
    has_passive_mobilities_ = are_mobilities_passive();
    for (int i = 0; FieldEquation & field : fields) {
        const auto is_shut = [&](const Formula& leak) {
            return leak(graph.values) == 0 && !follows_time(leak, field_count());
        };
        field.conserved = (field.is_typed || field.order.value > 0) &&
                          std::ranges::all_of(field.conservation.leaks, is_shut);
        graph.values[graph.controls.conserved[i]] = field.conserved ? 1 : 0;
        if (field.wetting && has_host_formulas_) find_phases(i);
        ++i;
    }
}

void EquationSystem::work_out_coefficients(std::span<const double> symbols) {
    const auto set = [&](Coefficient& coefficient, double least = -INFINITY, double most = INFINITY) {
        work_out(coefficient, symbols, least, most);
        if (!coefficient.varies && coefficient.node >= 0)
            graph.values[graph.node(coefficient.node).symbol] = coefficient.value;
    };
    for (auto& [place, schedule] : schedules_) work_out(schedule, symbols);
    for (Coefficient& constant : stiffness) set(constant);
    if (drag) set(*drag, 0);
    for (std::optional<Coefficient>* each : {&viscosity, &density}) {
        if (!*each) continue;
        set(**each);
        if ((*each)->value > 0) continue;
        throw KeyError((*each)->key,
                       fmt::format("comes to {}, but must be more than 0{}", (*each)->value,
                                   each == &density ? ". For Stokes flow, write the number 0" : ""));
    }
    for (int i = 0; FieldEquation & field : fields) {
        for (MobilityEntry& entry : field.mobilities) {
            for (Coefficient& each : entry.along) set(each, entry.of == i ? 0 : -INFINITY);
        }
        for (Coefficient* each : {&field.kappa, &field.mobility, &field.kT, &field.long_range}) set(*each, 0);
        set(field.order, 0, 1);
        set(field.misfit);
        for (Coefficient& each : field.at_walls) set(each);
        if (field.wetting)
            std::ranges::for_each(field.wetting->angles, [&](Coefficient& angle) { set(angle, 0, 180); });
        ++i;
    }
    if (is_elastic_ && std::ranges::none_of(stiffness, &Coefficient::varies)) check_stiffness();
}

void EquationSystem::find_phases(int field) {
    Wetting& wetting = *fields[field].wetting;
    const Coefficient& kappa = fields[field].kappa;
    const bool is_ramped = follows_time(f, field_count()) || follows_time(kappa.formula, field_count()) ||
                           follows_time(wetting.further_kappa, field_count());
    if (!wetting.parameters.empty() && (!is_ramped || wetting.parameters == parameters)) return;
    wetting.parameters = parameters;
    const PhaseFinder finder(*this, field, 0, 1);
    const std::optional<Range> phases = finder.nearest_tangent();
    const double tension = phases ? finder.tension(*phases,
                                                   [&](double u) {
                                                       return (kappa.varies ? 0 : kappa.value) +
                                                              finder.at(wetting.further_kappa, u);
                                                   })
                                  : 0;
    // A ramp may pass through a single phase, which has nothing to wet.
    if (!(tension > 0) && !is_ramped) {
        throw KeyError(wetting.key, phases ? "an angle needs interfaces that cost energy. Raise kappa"
                                           : "an angle needs two phases, but the free energy has no two "
                                             "wells along this field. Give the wall an energy instead");
    }
    graph.values[wetting.low] = phases.value_or(Range()).low;
    graph.values[wetting.high] = phases.value_or(Range()).high;
    graph.values[wetting.tension] = tension;
    graph.values[wetting.barrier] = phases ? finder.f((phases->low + phases->high) / 2) -
                                                 (finder.f(phases->low) + finder.f(phases->high)) / 2
                                           : 0;
}

std::vector<int> EquationSystem::studied_fields() const {
    std::vector<int> studied;
    for (int i = 0; i < field_count(); ++i) {
        const bool is_inner =
            fields[i].family != i && i + 1 < field_count() && fields[i + 1].family == fields[i].family;
        if (field_count() <= few_fields || !is_inner) studied.push_back(i);
    }
    return studied;
}

bool EquationSystem::are_mobilities_passive() const {
    if (std::ranges::all_of(fields, [](const FieldEquation& field) { return field.mobilities.size() < 2; }))
        return true;
    SmallWaves::Matrix matrix(fields.size(), std::vector<std::complex<double>>(fields.size()));
    double largest = 0;
    for (std::size_t i = 0; i < fields.size(); ++i) {
        for (const auto& [j, along] : fields[i].mobilities) {
            if (along.size() > 1 || along[0].varies || fields[j].order.value != fields[i].order.value)
                return false;
            matrix[i][j] += along[0].value;
            matrix[j][i] += along[0].value;
            largest = std::max(largest, std::abs(along[0].value));
        }
    }
    return std::ranges::all_of(eigenvalues(matrix),
                               [&](std::complex<double> value) { return value.real() >= -1e-14 * largest; });
}

void EquationSystem::check_stiffness() const {
    const auto& [c11, c12, c44] = stiffness;
    const Coefficient* unstable = c11.value <= std::max({0.0, c12.value, -2 * c12.value}) ? &c11
                                  : c44.value <= 0                                        ? &c44
                                                                                          : nullptr;
    if (unstable == nullptr) return;
    throw KeyError(
        unstable->key,
        fmt::format("a misfit needs a stable lattice, with c11 > c12, c11 + 2 c12 > 0 and c44 > 0, "
                    "but c11, c12 and c44 are {:g}, {:g} and {:g}",
                    c11.value, c12.value, c44.value));
}

bool EquationSystem::follows_time(const Formula& formula, int first_parameter) const {
    std::vector<int> moving{static_cast<int>(parameters.size()) - 1};
    const auto moves = [&](const Formula& user, int first) {
        return std::ranges::any_of(moving, [&](int place) { return user.uses(first + place); });
    };
    for (const auto& [place, schedule] : schedules_) {
        if (moves(schedule.formula, field_count())) moving.push_back(place);
    }
    return moves(formula, first_parameter);
}

bool EquationSystem::has_thermal_noise(const FieldEquation& field) const {
    return field.kT.value > 0 || follows_time(field.kT.formula, field_count());
}

double EquationSystem::at(const Formula& formula, std::span<const double> u) const {
    thread_local std::vector<double> symbols;
    symbols.assign(u.begin(), u.end());
    symbols.insert(symbols.end(), parameters.begin(), parameters.end());
    return formula(symbols);
}

double EquationSystem::least_strain_cost(const FieldEquation& field, int axes) const {
    if (field.misfit.value == 0 || field.misfit.varies) return 0;
    const auto& [c11, c12, c44] = stiffness;
    const double bulk = c11.value + 2 * c12.value;
    // Along these directions, B of shorthand.cpp needs only the modulus of a longitudinal wave.
    const double modulus = std::min(c11.value, (c11.value + (axes - 1) * (c12.value + 2 * c44.value)) / axes);
    return std::pow(field.misfit.value, 2) * bulk * (3 - bulk / modulus);
}

double EquationSystem::mean_shift_per_unit(int field, int parameter) const {
    const Formula derivative = fields[field].initial.formula.derivative(coordinates + parameter);
    return derivative.is_constant() ? derivative({}) : 0;
}

}  // namespace spinodal

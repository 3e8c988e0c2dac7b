// What a SystemReader concludes from the equations that it has read.

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/equations/dilute.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/model/reading/system_reader.hpp"

namespace spinodal {

using Kind = Symbol::Kind;

void SystemReader::bind_logarithms() {
    const Logarithms& logarithms = system_.logarithms;
    if (logarithms.arguments.empty()) return;
    system_.log_argument = logarithms.least(graph_).number;
    system_.log_argument_of_state = with_solutions(graph_[system_.log_argument]).number;
    if (!system_.is_dilute) return;
    // Neither the chained fluxes nor the energy of the fields as they are shown is exactly that of the steps.
    system_.descends_ = false;
    system_.has_chained_fluxes = has_degenerate_mobility(system_);
    // A phase that is more dilute than round-off comes out a little below 0. It is shown a little above.
    const std::vector<Expression> shown =
        logarithms.lifted(1e-3 * graph_.symbol(logarithms.floor), -graph_.symbol(logarithms.slack),
                          graph_.constant(0), system_.evolving_fields());
    for (int i = 0; FieldEquation & field : system_.fields) {
        if (system_.has_chained_fluxes) field.rate = with_chained_fluxes(system_, graph_[field.rate]).number;
        if (shown[i] != graph_.field(i)) field.shown = shown[i].number;
        ++i;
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
    if (system_.log_argument >= 0) system_.least_log_argument = for_host(graph_[system_.log_argument]);
    for (int i = 0; FieldEquation & field : system_.fields) {
        field.derivative = system_.f.derivative(i);
        field.curvature = field.derivative.derivative(i);
        if (field.wetting) {
            const Expression slope = graph_.make(Operator::gradient, graph_.field(i), 0);
            const Expression typed = partial_derivative(partial_derivative(typed_energy_, slope), slope);
            field.wetting->further_kappa =
                for_host(field.kappa.varies ? typed + graph_[field.kappa.node] : typed);
        }
        ++i;
        if (field.varying_mobility)
            field.varying_mobility = for_host(graph_[field.mobilities[0].along[0].node]);
    }
    graph_ = before;
    system_.has_host_formulas_ = true;
}

void SystemReader::derive_traits() {
    const auto follows_time = [&](int node) {
        return node >= 0 && system_.follows_time(graph_.extract(graph_[node]), graph_.field_count());
    };
    const auto watch = [&](const Coefficient& each) {
        if (!system_.follows_time(each.formula, graph_.field_count())) return;
        system_.driven_ = true;
        system_.timed_coefficients.push_back(each.formula);
    };
    const bool is_pointwise =
        !typed_energy_ || !graph_.depends(typed_energy_, on_operators | on_means | on_held);
    system_.is_plain &= is_pointwise && !(typed_energy_ && graph_.depends(typed_energy_, on_place));
    // Finite volumes of other derivatives are not exactly each other's adjoints.
    system_.descends_ &= is_pointwise || graph_.is_spectral();
    system_.driven_ = follows_time(system_.energy);
    std::ranges::for_each(system_.stiffness, watch);
    for (const std::optional<Coefficient>& each : {system_.viscosity, system_.density, system_.drag}) {
        if (each) watch(*each);
    }
    system_.is_plain &= is_plain_solid();
    const bool has_moving_walls = std::ranges::any_of(
        scenario_.flow.walls.all(), [](const std::string& text) { return !text.ends_with("slip"); });
    // The energy of a field with a value on a wall leaves out its finest mode.
    system_.descends_ &= std::ranges::none_of(system_.fields, &FieldEquation::has_wall_values) &&
                         scenario_.flow.force.empty() && !has_moving_walls;
    for (int i = 0; FieldEquation & field : system_.fields) {
        const Expression rate = graph_[field.rate];
        for (const Coefficient* each : {&field.kappa, &field.kT, &field.long_range, &field.misfit}) {
            watch(*each);
            system_.is_plain &= !each->varies;
        }
        std::ranges::for_each(field.at_walls, watch);
        if (field.wetting) std::ranges::for_each(field.wetting->angles, watch);
        for (const MobilityEntry& entry : field.mobilities) {
            std::ranges::for_each(entry.along, watch);
            system_.is_plain &=
                entry.of == i && entry.along.size() == 1 &&
                !graph_.depends(graph_[entry.along[0].node], on_place | on_operators | on_means | on_held);
        }
        if (field.is_typed) {
            if (!table(i).is_limited()) field.conservation = conservation_of(rate);
            // Its mean changes, if not by its rate.
            if (field.updated >= 0 || field.improved >= 0 || (field.bounded >= 0 && rate.equals(0)))
                field.conservation = conservation_of(graph_.field(i));
            const Expression x = graph_.find(Kind::direction, i);
            field.damping =
                (field.conservation.leaks.empty() && !field.conservation.is_global ? graph_.laplacian(x) : -x)
                    .number;
            system_.is_plain = system_.descends_ = false;
        }
        system_.driven_ |= follows_time(field.rate) || follows_time(field.shown);
        system_.noisy_ |= field.has_mode_noise || graph_.depends(rate, on_noise);
        if (field.potential >= 0) system_.labels.emplace(field.potential, "mu(" + fields_[i].name + ')');
        ++i;
    }
    graph_.has_slopes_at_walls =
        !graph_.is_spectral() && std::ranges::any_of(system_.fields, [&](const FieldEquation& field) {
            // A drift into a wall is balanced by a slope there.
            const auto drifts = [](Expression node) {
                return is_operator(node, Operator::divergence) && !at_rest(node.a()).equals(0);
            };
            return field.bends_at_walls || has_moving_walls ||
                   (graph_.grid().has_walls() &&
                    std::ranges::any_of(nodes_under({graph_[field.rate]}), drifts));
        });
    system_.asks_for_reach = scenario_.flow.is_set();
    for (const Field& field : scenario_.fields) {
        for (const Wall::Part& part : field.walls.at(Wall::mask).parts) {
            system_.asks_for_reach = true;
            system_.asks_for_area |= part.kind != Wall::Kind::value && part.kind != Wall::Kind::potential;
        }
    }
    system_.needs_time_ = system_.driven_ || follows_time(system_.stop);
    for (const FieldEquation& field : system_.fields)
        system_.needs_time_ |=
            follows_time(field.updated) || follows_time(field.bounded) || follows_time(field.improved);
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

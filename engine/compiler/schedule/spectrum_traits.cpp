#include "engine/compiler/schedule/spectrum_traits.hpp"

#include <algorithm>

#include "engine/compiler/schedule/diagonal_form.hpp"
#include "engine/compiler/schedule/targets.hpp"

namespace spinodal {
namespace {

bool has_symmetric_mobility(const EquationSystem& system, int field) {
    const FieldEquation& own = system.fields[field];
    return std::ranges::all_of(own.mobilities, [&](const MobilityEntry& entry) {
        if (entry.of == field) return true;
        const FieldEquation& other = system.fields[entry.of];
        const auto mirror = std::ranges::find(other.mobilities, field, &MobilityEntry::of);
        if (mirror == other.mobilities.end() || other.order.value != own.order.value) return false;
        const Coefficient& there = entry.along[0];
        const Coefficient& back = mirror->along[0];
        return there.varies || back.varies ? there.node == back.node
                                           : there.value == back.value && !system.is_driven();
    });
}

/// The expression at whose zeros a node bends or jumps, up to its sign.
Expression turning_part(Expression node) {
    const Op op = node.node().op;
    Expression part = op == Op::min || op == Op::max ? node.a() - node.b()
                      : op == Op::step || op == Op::abs || op == Op::floor || op == Op::atan2 ? node.a()
                                                                                              : Expression();
    return part && part.node().op == Op::negate ? part.a() : part;
}

}  // namespace

bool has_real_spectrum(const EquationSystem& system) {
    if (system.viscosity) return false;
    bool descends = true;
    for (int i = 0; const FieldEquation& field : system.fields) {
        // A pointwise source makes no waves of a single field.
        const bool may_oscillate =
            field.has_source && (field.source_has_derivatives || system.field_count() > 1);
        descends &= has_symmetric_mobility(system, i++) && !field.is_typed && !may_oscillate;
    }
    if (descends) return true;
    OperatorGraph graph = system.graph;
    const std::optional<DiagonalForm> form = diagonal_form(system, graph);
    return form && form->is_symmetric;
}

bool has_kinks(const EquationSystem& system) {
    OperatorGraph graph = system.graph;
    std::vector<Expression> rates;
    std::vector<Expression> mobilities;
    for (const FieldEquation& field : system.fields) {
        rates.push_back(graph[field.rate]);
        for (const MobilityEntry& entry : field.mobilities) {
            for (const Coefficient& each : entry.along) mobilities.push_back(graph[each.node]);
        }
    }
    return std::ranges::any_of(nodes_under(rates), [&](Expression node) {
        const Expression part = turning_part(node);
        if (!part || !graph.depends(part, on_cell | on_means)) return false;
        // The guards of a logarithm and of a mobility lie where no field goes.
        if (system.logarithms.is_margin(part) || std::ranges::count(mobilities, part) > 0) return false;
        return graph.depends(part, on_fields) ||
               system.follows_time(graph.extract(part), graph.field_count());
    });
}

bool suits_semi_implicit_steps(const EquationSystem& system) {
    OperatorGraph graph = system.graph;
    const auto has_noise = [&](const FieldEquation& field) {
        return graph.depends(graph[field.rate], on_noise);
    };
    if (system.is_dilute || std::ranges::any_of(system.fields, has_noise)) return false;
    if (diagonal_form(system, graph)) return true;
    const auto varies = [&](const Complex& entry) {
        return graph.depends(entry.re, on_means) || graph.depends(entry.im, on_means);
    };
    return std::ranges::none_of(
        frozen_jacobian(system, graph, Stepping::semi_implicit),
        [&](const std::vector<Complex>& row) { return std::ranges::any_of(row, varies); });
}

}  // namespace spinodal

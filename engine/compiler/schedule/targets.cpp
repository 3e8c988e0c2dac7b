#include "engine/compiler/schedule/targets.hpp"

#include <numeric>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/lowering/discretisation.hpp"
#include "engine/model/equations/dilute.hpp"
#include "engine/model/equations/shorthand.hpp"

namespace spinodal {
namespace {

/// The stiff part of each rate, with the stabiliser.
std::vector<Expression> damped_products(const EquationSystem& system, OperatorGraph& graph) {
    std::vector<Expression> products;
    for (int i = 0; const FieldEquation& field : system.fields) {
        const Expression stiff =
            field.viscous >= 0 ? graph[field.viscous] : stiff_product(without_noise(graph[field.rate]));
        products.push_back(stiff + graph.symbol(graph.controls.damping[i++]) * graph[field.damping]);
    }
    return products;
}

Expression mode_mobility(const FieldEquation& field, OperatorGraph& graph) {
    return field.mobility.node < 0 ? graph[field.relaxation]
                                   : graph[field.mobility.node] * graph[field.relaxation];
}

/// All of a field's noise, as a rate. The finest waves decay as any other, so a flux of noise must reach
/// them.
Expression noise_rate(const EquationSystem& system, int number, OperatorGraph& graph) {
    const FieldEquation& field = system.fields[number];
    const Expression typed = with_full_derivatives(
        tangent(graph[field.rate],
                [&](Expression symbol) { return graph.depends(symbol, on_noise) ? symbol : Expression(); }),
        on_noise);
    if (!field.has_mode_noise) return typed;
    const Expression normal = graph.declare({Symbol::Kind::thermal, "white()", number});
    return typed +
           graph.symbol(graph.controls.noise_scale) *
               graph.filter(normal, (2 * graph[field.kT.node] * mode_mobility(field, graph)).with(Op::sqrt));
}

std::vector<Expression> divisor_figures(const EquationSystem& system, OperatorGraph& graph,
                                        Stepping stepping) {
    const SymbolMatrix jacobian = frozen_jacobian(system, graph, stepping);
    const Expression h = graph.symbol(graph.controls.step);
    std::vector<Expression> figures;
    for (int i = 0; i < system.field_count(); ++i) {
        for (int j = 0; j < system.field_count(); ++j)
            figures.insert(figures.end(),
                           {(i == j ? 1 : 0) - h * jacobian[i][j].re, -(h * jacobian[i][j].im)});
    }
    for (int i = 0; const FieldEquation& field : system.fields) {
        Expression variance = graph.constant(0);
        if (field.has_mode_noise && stepping == Stepping::semi_implicit) {
            const Expression a = h * mode_mobility(field, graph);
            variance = mode_variance(system, i, a, (1 - h * jacobian[i][i].re).with(Op::max, 1),
                                     graph.symbol(graph.controls.curvature[i]));
        }
        figures.push_back(variance);
        ++i;
    }
    std::ranges::transform(figures, figures.begin(), discretised);
    return figures;
}

/// As in kernels/solver/divide.cl, growth is left out.
std::vector<Expression> inverse_symbols(const DivisorFigures& figures) {
    if (figures.is_coupled()) return {};
    std::vector<Expression> symbols;
    for (std::size_t i = 0; i < figures.fields; ++i) {
        if (!figures.entry(i, i).im.equals(0)) return {};
        symbols.push_back(1 / figures.entry(i, i).re.with(Op::max, 1));
    }
    return symbols;
}

}  // namespace

SymbolMatrix frozen_jacobian(const EquationSystem& system, OperatorGraph& graph, Stepping stepping) {
    std::vector<Expression> products = damped_products(system, graph);
    const bool is_scaled = !scaled_directions(system, graph).empty();
    for (int i = 0; const FieldEquation& field : system.fields) {
        // Where f says all, the stabiliser is the better stand-in, since it leaves out where f″ is negative.
        if (stepping == Stepping::implicit && (system.has_chained_fluxes || !(system.is_plain || is_scaled)))
            products[i] = jacobian_product(without_noise(graph[field.rate]));
        if (field.viscous_symbol >= 0) products[i] = graph[field.viscous_symbol];
        ++i;
    }
    // Where the division is the whole of a step, only the largest coefficient is stable (Zhu, Chen, Shen and
    // Tikare, Phys. Rev. E 60, 1999).
    const bool is_whole_step = stepping == Stepping::semi_implicit && !system.has_stiff_walls;
    const Freeze freeze = [&](Expression coefficient) {
        return graph.make(is_whole_step ? Operator::largest : Operator::typical,
                          coefficient.with(Op::finite));
    };
    std::vector<int> fields(products.size());
    std::iota(fields.begin(), fields.end(), 0);
    if (system.field_count() <= EquationSystem::few_fields) return leading_symbol(products, fields, freeze);
    SymbolMatrix diagonal(fields.size(),
                          std::vector(fields.size(), Complex{graph.constant(0), graph.constant(0)}));
    for (const int i : fields) diagonal[i][i] = leading_symbol({products[i]}, {i}, freeze)[0][0];
    return diagonal;
}

bool DivisorFigures::is_coupled() const {
    for (std::size_t i = 0; i < fields; ++i) {
        for (std::size_t j = 0; j < fields; ++j) {
            if (i != j && !(entry(i, j).re.equals(0) && entry(i, j).im.equals(0))) return true;
        }
    }
    return false;
}

Schedule::Targets stepping_targets(const EquationSystem& system, OperatorGraph& graph, Stepping stepping) {
    const Expression h = graph.symbol(graph.controls.step);
    const std::vector<Expression> damped = damped_products(system, graph);
    Schedule::Targets targets{
        .is_state = true, .figures = divisor_figures(system, graph, stepping), .dealiases = true};
    if (!graph.is_spectral()) targets.box_symbols = inverse_symbols({targets.figures, system.fields.size()});
    for (int i = 0; i < system.field_count(); ++i) {
        const Expression whole = graph[system.fields[i].rate];
        const bool parts_noise = stepping == Stepping::implicit && system.is_noisy();
        const Expression rate = discretised(parts_noise ? without_noise(whole) : whole);
        targets.results.push_back(h *
                                  (parts_noise ? rate + discretised(noise_rate(system, i, graph)) : rate));
        if (stepping == Stepping::semi_implicit && !system.has_stiff_walls) continue;
        targets.products.push_back(
            graph.find(Symbol::Kind::direction, i) -
            h * (stepping == Stepping::implicit ? jacobian_product(rate) : discretised(damped[i])));
    }
    if (const std::vector<Expression> scaled = scaled_directions(system, graph);
        stepping == Stepping::implicit && !scaled.empty()) {
        for (Expression& product : targets.products) {
            product = substituted(product, [&](Expression node) {
                return graph.is(node, Symbol::Kind::direction) ? scaled[graph.symbol_at(node)->index]
                                                               : Expression();
            });
        }
    }
    return targets;
}

Schedule::Targets rate_targets(const EquationSystem& system, OperatorGraph& graph) {
    Schedule::Targets targets{.is_state = true, .dealiases = true};
    for (const FieldEquation& field : system.fields)
        targets.results.push_back(graph.symbol(graph.controls.step) * discretised(graph[field.rate]));
    return targets;
}

Schedule::Targets unscaling_targets(const EquationSystem& system, OperatorGraph& graph) {
    Schedule::Targets targets{.is_state = true, .products = scaled_directions(system, graph)};
    for (std::size_t i = 0; i < targets.products.size(); ++i)
        targets.results.push_back(graph.field(static_cast<int>(i)));
    return targets;
}

Schedule::Targets energy_targets(const EquationSystem& system, OperatorGraph& graph) {
    if (!system.has_energy() || graph[system.other_energy].equals(0)) return {};
    const Expression density = discretised_density(graph[system.other_energy]);
    return {.totalled = {density, density.with(Op::abs)}};
}

Schedule::Targets measure_targets(const EquationSystem& system, OperatorGraph& graph) {
    Schedule::Targets targets;
    for (const Observable& measure : system.measures)
        targets.totalled.push_back(discretised(graph[measure.node]));
    for (const Requirement& each : system.requirements)
        targets.totalled.insert(targets.totalled.end(),
                                {discretised(graph[each.defect]), discretised(graph[each.allowance])});
    for (const Requirement& each : system.requirements) {
        for (const int figure : each.figures) targets.totalled.push_back(discretised(graph[figure]));
    }
    return targets;
}

Schedule::Targets replacing_targets(const EquationSystem& system, OperatorGraph& graph,
                                    int FieldEquation::*replacement) {
    Schedule::Targets targets{.is_state = true};
    const auto is_kept = [&](const FieldEquation& field) { return field.*replacement < 0; };
    if (std::ranges::all_of(system.fields, is_kept)) return targets;
    for (int i = 0; const FieldEquation& field : system.fields) {
        targets.results.push_back(is_kept(field) ? graph.field(i) : discretised(graph[field.*replacement]));
        ++i;
    }
    if (replacement == &FieldEquation::bounded) std::swap(targets.results, targets.products);
    return targets;
}

Schedule::Targets quantity_targets(Expression quantity) {
    return {.results = {discretised(quantity)}};
}

Expression mode_temperature(const EquationSystem& system, int field, OperatorGraph& graph) {
    const Expression volume =
        static_cast<double>(graph.grid().cells()) * graph.spacing(0) * graph.spacing(1) * graph.spacing(2);
    return graph[system.fields[field].kT.node] / volume;
}

/// Fluctuation-dissipation asks for 2 kT a/V. The scheme damps stiff modes too much, by 1 + a (L/2 + S −
/// f″/2), and that is made up for, so that S(k) = kT/(f″ + L) holds up to the finest modes, at any stable
/// step.
Expression mode_variance(const EquationSystem& system, int field, Expression a, Expression divisor,
                         Expression curvature) {
    OperatorGraph& graph = graph_of(a);
    const Expression excess = graph.symbol(graph.controls.damping[field]) - curvature;
    return mode_temperature(system, field, graph) * a * (1 + divisor + a * excess);
}

}  // namespace spinodal

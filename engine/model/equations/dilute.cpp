#include "engine/model/equations/dilute.hpp"

#include <algorithm>
#include <cmath>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/equations/phases.hpp"
#include "engine/model/equations/start_samples.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/model/formula/linear_algebra.hpp"

namespace spinodal {
namespace {

bool has_sharp_foot(const EquationSystem& system, int field) {
    const PhaseFinder finder(system, field, 0, 0);
    const std::optional<Range> spinodal = finder.nearest_spinodal();
    const std::optional<Range> phases = spinodal ? finder.common_tangent(*spinodal) : std::nullopt;
    if (!phases) return false;
    const Grid& grid = system.graph.grid();
    double spacing = 0;
    for (int axis = 0; axis < grid.axes; ++axis) spacing = std::max(spacing, grid.spacing(axis));
    // The foot is √(κ/f″) wide. Below a fifth of a cell, ringing would move the phase by 1%.
    const double steepest = std::max(finder.curvature(phases->low), finder.curvature(phases->high));
    return steepest * spacing * spacing > 20 * system.fields[field].kappa.value &&
           steepest > -30 * finder.curvature((spinodal->low + spinodal->high) / 2);
}

bool starts_near_limit(const EquationSystem& system, const Scenario& scenario) {
    const std::vector<Range> ranges = StartSamples(system, scenario).ranges;
    std::vector<double> middles;
    middles.reserve(ranges.size());
    for (const Range& range : ranges) middles.push_back((range.low + range.high) / 2);
    const double usual = system.at(*system.least_log_argument, middles);
    for (std::size_t i = 0; i < ranges.size(); ++i) {
        for (const double end : {ranges[i].low, ranges[i].high}) {
            std::vector<double> point = middles;
            point[i] = end;
            if (system.at(*system.least_log_argument, point) <= usual / 100) return true;
        }
    }
    return false;
}

/// x coth x, which is 1 at 0.
Expression fitting_factor(Expression x) {
    const Expression is_large = (-1e-2 + x.with(Op::abs)).with(Op::step);
    return is_large.with(Op::when, x / x.with(Op::tanh)) +
           (1 - is_large).with(Op::when, 1 + 1.0 / 3 * (x * x));
}

}  // namespace

bool comes_near_limit(const EquationSystem& system, const Scenario& scenario) {
    if (!system.least_log_argument) return false;
    if (has_degenerate_mobility(system) && starts_near_limit(system, scenario)) return true;
    const int looks = system.is_driven() && scenario.end ? 4 : 0;
    EquationSystem later = system;
    for (int look = 0; look <= looks && system.has_energy(); ++look) {
        try {
            if (look > 0) later.set_time(*scenario.end * look / looks);
        } catch (const KeyError&) {
            break;  // The run will stop before then.
        }
        if (std::ranges::any_of(system.studied_fields(),
                                [&](int field) { return has_sharp_foot(later, field); }))
            return true;
    }
    return false;
}

bool has_degenerate_mobility(const EquationSystem& system) {
    OperatorGraph graph = system.graph;
    std::vector<Expression> coefficients;
    for (const FieldEquation& field : system.fields) {
        if (field.varying_mobility) coefficients.push_back(graph[field.mobilities[0].along[0].node]);
        for (const Expression node : nodes_under({graph[field.rate]})) {
            if (!field.is_typed || node.node().op != Op::multiply) continue;
            for (const auto& [slope, other] : {std::pair(node.a(), node.b()), {node.b(), node.a()}}) {
                if (is_operator(slope, Operator::gradient) &&
                    !system.logarithms.split(slope.a()).first.equals(0))
                    coefficients.push_back(other);
            }
        }
    }
    // From any state but a special one, a step of Newton's method along one field reaches each limit.
    const std::vector<double> usual(system.fields.size(), 0.3 / system.field_count());
    const auto at = [&](Expression formula, const std::vector<double>& fields) {
        std::vector<double> symbols = graph.values;
        std::ranges::copy(fields, symbols.begin());
        return graph.extract(at_rest(formula))(symbols);
    };
    for (const int argument : system.logarithms.arguments) {
        for (const int i : system.studied_fields()) {
            std::vector<double> limit = usual;
            limit[i] -=
                at(graph[argument], usual) / at(partial_derivative(graph[argument], graph.field(i)), usual);
            const auto vanishes = [&](Expression coefficient) {
                return std::abs(at(coefficient, limit)) < 1e-9 * std::abs(at(coefficient, usual));
            };
            if (std::isfinite(limit[i]) && std::ranges::any_of(coefficients, vanishes)) return true;
        }
    }
    return false;
}

Expression with_chained_fluxes(const EquationSystem& system, Expression rate) {
    OperatorGraph& graph = graph_of(rate);
    const Logarithms& logarithms = system.logarithms;
    const Expression inside = 4 * graph.symbol(logarithms.floor);
    const std::vector<Expression> fields =
        logarithms.lifted(inside, graph.constant(-1e30), inside, system.evolving_fields());
    const auto within = [&](Expression formula) {
        return substituted(formula, [&](Expression node) {
            return graph.is(node, Symbol::Kind::field) ? fields[node.node().symbol] : Expression();
        });
    };
    return rewrite(rate, [&](Expression node, Expression a, Expression b) {
        const Expression plain = graph.rebuilt(node, a, b);
        if (node.node().op != Op::multiply && node.node().op != Op::guarded_multiply) return plain;
        if (is_operator(a, Operator::gradient)) std::swap(a, b);
        if (!is_operator(b, Operator::gradient) || !graph.depends(a, on_fields) ||
            graph.depends(a, on_operators))
            return plain;
        const auto [steep, rest] = logarithms.split(b.a());
        if (steep.equals(0)) return plain;
        const Expression force = graph.rebuilt(b, rest);
        Expression flux = a * force;
        for (const Expression atom : atoms_of(steep)) {
            if (!graph.is(atom, Symbol::Kind::field)) continue;
            const Expression diffusivity = within(a * partial_derivative(steep, atom));
            const Expression peclet =
                graph.spacing(axis_of(b)) * force * within(partial_derivative(a, atom)) / diffusivity;
            flux =
                flux + diffusivity * fitting_factor(0.5 * peclet.with(Op::finite)) * graph.rebuilt(b, atom);
        }
        return flux;
    });
}

std::vector<Expression> scaled_directions(const EquationSystem& system, OperatorGraph& graph) {
    const int count = system.field_count();
    const bool has_steep_logarithms = system.is_dilute && !system.has_chained_fluxes && system.has_energy();
    if ((!has_steep_logarithms && !system.has_penalties()) || count > EquationSystem::few_fields) return {};
    const auto unit = [&](int i, int j) { return graph.constant(i == j ? 1 : 0); };
    const std::vector<bool> evolves = system.evolving_fields();
    ExpressionMatrix inverse(count);
    std::vector<Expression> directions;
    for (int i = 0; i < count; ++i) {
        const FieldEquation& own = system.fields[i];
        Expression steep =
            has_steep_logarithms ? system.logarithms.split(graph[own.potential]).first : unit(0, 1);
        if (own.penalty >= 0) steep = steep + graph[own.penalty];
        for (int j = 0; j < count; ++j) {
            const Expression hessian =
                evolves[i] && evolves[j] ? partial_derivative(steep, graph.field(j)) : unit(0, 1);
            inverse[i].push_back(unit(i, j) +
                                 (i == j ? hessian.with(Op::abs) : hessian)
                                     .with(Op::guarded_divide, graph.symbol(graph.controls.damping[i])));
        }
        directions.push_back(graph.find(Symbol::Kind::direction, i));
    }
    // A constant is taken off each conserved part of y, such that x has no mean.
    const auto conserved_mean = [&](int i, Expression of) {
        return graph.symbol(graph.controls.conserved[i]) * graph.make(Operator::mean, of);
    };
    ExpressionMatrix means(count);
    for (int j = 0; j < count; ++j) {
        std::vector<Expression> column(count, unit(0, 1));
        column[j] = unit(j, j);
        for (int i = 0; const Expression entry : solved(inverse, column)) {
            means[i].push_back(conserved_mean(i, entry) +
                               (1 - graph.symbol(graph.controls.conserved[i])) * unit(i, j));
            ++i;
        }
    }
    std::vector<Expression> excess = solved(inverse, directions);
    for (int i = 0; i < count; ++i) excess[i] = conserved_mean(i, excess[i]);
    for (int i = 0; const Expression constant : solved(means, excess)) {
        directions[i] = directions[i] - constant;
        ++i;
    }
    return solved(inverse, directions);
}

std::vector<double> balanced_curvatures(const EquationSystem& system, double h) {
    const Grid& grid = system.graph.grid();
    double lowest = INFINITY;
    double highest = 0;
    for (int axis = 0; axis < grid.axes; ++axis) {
        lowest = std::min(lowest, grid.unit(axis));
        highest = std::hypot(highest, 2 / grid.spacing(axis));
    }
    constexpr int samples = 32;
    std::vector<double> curvatures;
    for (const FieldEquation& field : system.fields) {
        Range terms{INFINITY, 0};
        for (int i = 0; i <= samples; ++i) {
            const double k = lowest * std::pow(highest / lowest, static_cast<double>(i) / samples);
            const double term = 1 / (h * field.mobility.value * std::pow(k, 2 * field.order.value)) +
                                field.kappa.value * k * k;
            terms = {std::min(terms.low, term), std::max(terms.high, term)};
        }
        curvatures.push_back(std::sqrt(terms.low * terms.high));
    }
    return curvatures;
}

}  // namespace spinodal

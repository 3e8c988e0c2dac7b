#include "engine/compiler/schedule/diagonal_form.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/compiler/lowering/multiplier.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

/// The power of the Laplacian that all terms but the field's own linear ones share; −1 where there is none.
int shared_laplacians(const SpectralSum& rate, Expression own) {
    std::optional<int> shared;
    int highest_own = 0;
    for (const auto& [term, factor] : rate.terms()) {
        if (term.source == own) {
            highest_own = std::max(highest_own, term.multiplier.order());
        } else if (std::exchange(shared, term.multiplier.laplacians).value_or(term.multiplier.laplacians) !=
                   shared) {
            return -1;
        }
    }
    // The highest derivative must be in L, or a step would treat it explicitly.
    return shared > 0 && highest_own <= 2 * *shared ? -1 : shared.value_or(0);
}

/// Splits a sum, less so many Laplacians, into N + L u.
bool split(const SpectralSum& sum, int laplacians, Expression own, DiagonalForm::Row& row) {
    OperatorGraph& graph = graph_of(own);
    row.local = row.symbol = graph.constant(0);
    for (const auto& [term, factor] : sum.terms()) {
        Multiplier left = term.multiplier;
        left.laplacians -= laplacians;
        if (left.laplacians < 0 || !left.is_isotropic() || !graph.is_uniform(factor)) return false;
        if (left.order() == 0 && !graph.depends(term.source, on_operators | on_means | on_noise)) {
            row.local = row.local + factor * term.source;
        } else if (term.source == own) {
            row.symbol = row.symbol + factor * left.value(graph, 0).re;
        } else {
            return false;
        }
    }
    return true;
}

}  // namespace

std::optional<DiagonalForm> diagonal_form(const EquationSystem& system, OperatorGraph& graph) {
    const auto is_held = [&](const FieldEquation& field) {
        return graph.depends(graph[field.rate], on_held) || field.viscous >= 0;
    };
    if (system.has_stiff_walls || !system.maps.empty() || !graph.looked_up.empty() ||
        system.changes_after_steps() || std::ranges::any_of(system.fields, is_held))
        return std::nullopt;
    SpectralExpansion expansion(graph, false);
    DiagonalForm form{.rows = {}, .is_symmetric = true};
    for (int i = 0; const FieldEquation& field : system.fields) {
        const Expression u = graph.field(i);
        DiagonalForm::Row& row = form.rows.emplace_back();
        if (field.only_relaxes) {
            row = {field.mobility.node < 0 ? graph.constant(1) : graph[field.mobility.node],
                   graph[field.relaxation],
                   {},
                   {}};
            if (!split(expansion.even(graph[field.potential]), 0, u, row)) return std::nullopt;
        } else {
            const SpectralSum rate = expansion.even(graph[field.rate]);
            const int laplacians = shared_laplacians(rate, u);
            SpectralSum loss;
            loss.add(rate, graph.constant(laplacians % 2 == 0 ? -1 : 1));
            row = {
                graph.constant(1), graph.find(Kind::wavenumber_squared).with(Op::power, laplacians), {}, {}};
            if (laplacians < 0 || field.has_mode_noise || !split(loss, laplacians, u, row))
                return std::nullopt;
            form.is_symmetric = system.field_count() == 1;
            // The shift below would bring round-off to a conserved mean.
            const Expression is_mean = 1 - graph.find(Kind::wavenumber_squared).with(Op::step);
            if (laplacians == 0 && std::ranges::none_of(field.conservation.leaks, &Formula::is_constant))
                row.relaxation = 1 - graph.symbol(graph.controls.conserved[i]) * is_mean;
        }
        if (!field.only_relaxes || !graph[system.other_energy].equals(0)) {
            const auto has_direction = [&](Expression node) { return graph.is(node, Kind::wavenumber); };
            if (std::ranges::any_of(nodes_under({row.symbol}), has_direction)) return std::nullopt;
            const Expression shift = graph.symbol(graph.controls.shift[i]);
            row = {row.mobility, row.relaxation, row.local - shift * u, row.symbol + shift, row.symbol};
        }
        ++i;
    }
    return form;
}

double needed_shift(const Formula& unshifted, const OperatorGraph& graph, std::vector<double> values) {
    constexpr int samples = 500;
    const Grid& grid = graph.grid();
    double lowest = INFINITY;
    double highest = 0;
    for (int axis = 0; axis < grid.axes; ++axis) {
        lowest = std::min(lowest, grid.unit(axis));
        highest = std::hypot(highest, grid.nyquist(axis));
    }
    double& k2 = values[std::ranges::find(graph.symbols(), Kind::wavenumber_squared, &Symbol::kind) -
                        graph.symbols().begin()];
    k2 = 0;
    double least = unshifted(values);
    for (int i = 0; i <= samples; ++i) {
        k2 = std::pow(lowest * std::pow(highest / lowest, static_cast<double>(i) / samples), 2);
        least = std::fmin(least, unshifted(values));
    }
    return least < 0 ? -1.01 * least : 0;
}

}  // namespace spinodal

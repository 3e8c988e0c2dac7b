#include "engine/model/equations/shorthand.hpp"

#include <algorithm>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/model/physics/elasticity.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

Expression root_of(Expression a) {
    return a.with(Op::max, 0).with(Op::sqrt);
}

/// Sums up an energy, in the parts that the meter needs.
class EnergySum {
public:
    explicit EnergySum(EquationSystem& system) : system_(system), graph_(system.graph) {
        const int zero = graph_.constant(0).number;
        system.energy = system.local_energy = system.other_energy = zero;
        for (FieldEquation& field : system.fields) field.potential = field.energy_symbol = zero;
    }

    void add(Expression density) {
        density = with_full_derivatives(density);
        grow(system_.energy, density);
        grow(graph_.depends(density, on_operators | on_means | on_held) ? system_.other_energy
                                                                        : system_.local_energy,
             density);
        const std::vector<Expression> derivatives = variational_derivatives(density);
        for (int i = 0; i < system_.field_count(); ++i) grow(system_.fields[i].potential, derivatives[i]);
    }

    /// ½ u L u, where L has that symbol and is uniform.
    void add_quadratic(int field, Expression l_of_u, Expression symbol) {
        const Expression density = 0.5 * (graph_.field(field) * l_of_u);
        FieldEquation& own = system_.fields[field];
        grow(system_.energy, density);
        grow(own.potential, l_of_u);
        graph_.is_spectral() ? grow(own.energy_symbol, symbol) : grow(system_.other_energy, density);
    }

private:
    void grow(int& sum, Expression term) { sum = (graph_[sum] + term).number; }

    EquationSystem& system_;
    OperatorGraph& graph_;
};

/// For the case of dilatation_response().
void add_dilatation(EquationSystem& system, EnergySum& sum) {
    OperatorGraph& graph = system.graph;
    std::vector<int> strained;
    Expression strain = graph.constant(0);
    for (int i = 0; i < system.field_count(); ++i) {
        if (system.fields[i].misfit.is_absent()) continue;
        strained.push_back(i);
        strain = strain + graph[system.fields[i].misfit.node] * graph.field(i);
    }
    if (strained.empty()) return;
    const Expression c11 = graph[system.stiffness[0].node];
    const Expression response =
        dilatation_response({c11, graph[system.stiffness[1].node], graph[system.stiffness[2].node]});
    const Coefficient& misfit = system.fields[strained[0]].misfit;
    if (strained.size() > 1 || misfit.varies)
        return sum.add(0.5 * c11 * strain * graph.filter(strain, response));
    const Expression cost = graph[misfit.node] * graph[misfit.node] * c11;
    sum.add_quadratic(strained[0], cost * graph.filter(graph.field(strained[0]), response), cost * response);
}

/// Whether s is the number 0 or 1, or must be one of them.
bool has_whole_order(const EquationSystem& system, const FieldEquation& field) {
    const bool is_whole = field.order.value == 0 || field.order.value == 1;
    return is_whole &&
           (field.order.formula.is_constant() || field.varying_mobility || !system.graph.is_spectral());
}

Expression laplacian_power(EquationSystem& system, const FieldEquation& field, double share = 1) {
    return system.graph.find(Kind::wavenumber_squared)
        .with(Op::power, share * system.graph[field.order.node]);
}

/// A field's own mobility counts as 0 where it is negative.
Expression mobility_along(OperatorGraph& graph, int field, const MobilityEntry& entry, int axis) {
    const Coefficient& mobility = entry.along[entry.along.size() == 1 ? 0 : axis];
    return mobility.varies && entry.of == field ? graph[mobility.node].with(Op::max, 0)
                                                : graph[mobility.node];
}

/// The lower triangle of L, with L Lᵀ the symmetric part of the mobilities along an axis, or without one.
std::vector<std::vector<Expression>> mobility_root(EquationSystem& system, int axis) {
    OperatorGraph& graph = system.graph;
    const auto mobility = [&](int i, int j) {
        const std::vector<MobilityEntry>& row = system.fields[i].mobilities;
        const auto entry = std::ranges::find(row, j, &MobilityEntry::of);
        if (entry == row.end()) return graph.constant(0);
        const Expression value = mobility_along(graph, i, *entry, std::max(axis, 0));
        return !graph.is_spectral() && axis >= 0 ? graph.make(Operator::on_faces, value, axis) : value;
    };
    std::vector<std::vector<Expression>> root(system.field_count());
    for (int i = 0; i < system.field_count(); ++i) {
        for (int j = 0; j <= i; ++j) {
            Expression left = i == j ? mobility(i, i) : 0.5 * (mobility(i, j) + mobility(j, i));
            for (int k = 0; k < j; ++k) left = left - root[i][k] * root[j][k];
            root[i].push_back(i == j ? root_of(left) : (left / root[j][j]).with(Op::finite));
        }
    }
    return root;
}

/// kT ∂ⱼDᵢⱼ, which Itô noise needs where the operator D of the mobility depends on the fields. For a flux it
/// is 0, but at second order, where a face has the mean of two mobilities.
Expression noise_drift(EquationSystem& system, int field) {
    OperatorGraph& graph = system.graph;
    const FieldEquation& own = system.fields[field];
    Expression drift = graph.constant(0);
    for (const MobilityEntry& entry : own.mobilities) {
        const auto slope = [&](int axis) {
            return partial_derivative(mobility_along(graph, field, entry, axis), graph.field(entry.of));
        };
        if (own.order.value == 0) drift = drift + slope(0);
        for (int axis = 0; axis < graph.grid().axes && graph.order() == 2 && own.order.value > 0; ++axis)
            drift = drift - 0.5 * graph.make(Operator::divergence,
                                             graph.make(Operator::gradient, slope(axis), axis), axis);
    }
    return graph[own.kT.node] * graph.symbol(graph.controls.per_volume) * graph.per_weight() * drift;
}

}  // namespace

Expression with_full_derivatives(Expression root, unsigned of) {
    OperatorGraph& graph = graph_of(root);
    return rewrite(root, [&](Expression node, Expression a, Expression b) {
        if (is_operator(node, Operator::gradient) && graph.depends(a, of))
            return graph.make(Operator::full_gradient, a, detail_of(node));
        if (is_operator(node, Operator::divergence) && graph.depends(a, of))
            return graph.make(Operator::full_divergence, a, detail_of(node));
        return graph.rebuilt(node, a, b);
    });
}

void expand_energy(EquationSystem& system, Walls& walls, Expression typed, Expression on_walls,
                   Expression strain_energy) {
    OperatorGraph& graph = system.graph;
    const Expression k2 = graph.find(Kind::wavenumber_squared);
    const Expression green = (1 / k2).with(Op::finite);
    EnergySum sum(system);
    sum.add(typed);
    if (!on_walls.equals(0)) sum.add(on_walls);
    for (int i = 0; i < system.field_count(); ++i) {
        const FieldEquation& field = system.fields[i];
        const Expression u = graph.field(i);
        const Expression kappa = graph[field.kappa.node];
        const Expression sigma = graph[field.long_range.node];
        const bool is_quadratic = !field.kappa.varies && !field.has_wall_values;
        for (int axis = 0; axis < graph.grid().axes && !is_quadratic && !field.kappa.is_absent(); ++axis)
            sum.add(0.5 * kappa * walls.gradient(u, axis).with(Op::power, 2));
        // Where it is all that makes an equation stiff, the term stays even at 0.
        const bool is_needless =
            field.kappa.is_absent() && (field.is_typed || graph.depends(typed, on_operators));
        if (is_quadratic && !is_needless) sum.add_quadratic(i, -kappa * graph.laplacian(u), kappa * k2);
        if (field.long_range.varies) {
            const Expression charge = root_of(sigma) * (u - graph.make(Operator::mean, u));
            sum.add(0.5 * charge * graph.filter(charge, green));
        } else if (!field.long_range.is_absent()) {
            sum.add_quadratic(i, sigma * graph.filter(u, green), sigma * green);
        }
    }
    strain_energy ? sum.add(strain_energy) : add_dilatation(system, sum);
}

Expression mobility_flow(EquationSystem& system, Walls& walls, int field,
                         const std::vector<Expression>& potentials) {
    OperatorGraph& graph = system.graph;
    const FieldEquation& own = system.fields[field];
    const auto summed = [&](int axis, const std::function<Expression(Expression)>& of_potential) {
        Expression sum = graph.constant(0);
        for (const MobilityEntry& entry : own.mobilities)
            sum = sum + mobility_along(graph, field, entry, axis) * of_potential(potentials[entry.of]);
        return sum;
    };
    if (!has_whole_order(system, own))
        return -summed(0, [&](Expression mu) {
            return graph.make(Operator::filter, mu, 0, laplacian_power(system, own));
        });
    if (own.order.value == 0) return -summed(0, std::identity());
    if (!own.varying_mobility)
        return summed(0, [&](Expression mu) {
            return own.has_wall_values ? walls.laplacian(mu) : graph.make(Operator::laplacian, mu);
        });
    Expression flow = graph.constant(0);
    for (int axis = 0; axis < graph.grid().axes; ++axis) {
        const Expression flux = summed(axis, [&](Expression mu) { return walls.gradient(mu, axis); });
        flow = flow + walls.divergence(flux, axis);
    }
    return flow;
}

Expression relaxation_of(EquationSystem& system, int field) {
    OperatorGraph& graph = system.graph;
    const FieldEquation& own = system.fields[field];
    if (system.has_stiff_walls || own.mobilities.size() != 1) return {};
    const std::vector<Coefficient>& along = own.mobilities[0].along;
    if (std::ranges::any_of(along, &Coefficient::varies)) return {};
    if (along.size() == 1 && !has_whole_order(system, own)) return laplacian_power(system, own);
    if (along.size() == 1)
        return own.order.value == 0 ? graph.constant(1) : graph.find(Kind::wavenumber_squared);
    Expression sum = graph.constant(0);
    for (int axis = 0; axis < graph.grid().axes; ++axis)
        sum = sum + graph[along[axis].node] * graph.find(Kind::wavenumber, axis).with(Op::power, 2);
    return sum;
}

std::vector<Expression> thermal_noise(EquationSystem& system) {
    OperatorGraph& graph = system.graph;
    std::vector<Expression> rates(system.field_count(), graph.constant(0));
    for (int axis = -1; axis < graph.grid().axes; ++axis) {
        const std::vector<std::vector<Expression>> root = mobility_root(system, axis);
        std::vector<Expression> normals;
        for (int i = 0; i < system.field_count(); ++i) {
            normals.push_back(graph.declare({Kind::thermal, "white()", i, axis}));
            const FieldEquation& field = system.fields[i];
            const bool is_whole = has_whole_order(system, field);
            if (!system.has_thermal_noise(field) || (is_whole && field.order.value == 1) != (axis >= 0))
                continue;
            Expression kick = graph.constant(0);
            for (int j = 0; j <= i; ++j) kick = kick + root[i][j] * normals[j];
            kick = root_of(2 * graph[field.kT.node]) * graph.symbol(graph.controls.noise_scale) * kick;
            rates[i] = rates[i] + (axis >= 0  ? graph.make(Operator::divergence, kick, axis)
                                   : is_whole ? -kick
                                              : graph.filter(kick, laplacian_power(system, field, 0.5)));
        }
    }
    for (int i = 0; i < system.field_count(); ++i) {
        if (system.has_thermal_noise(system.fields[i])) rates[i] = rates[i] + noise_drift(system, i);
    }
    return rates;
}

}  // namespace spinodal

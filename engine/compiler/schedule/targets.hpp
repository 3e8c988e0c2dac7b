#pragma once

#include "engine/compiler/lowering/symbol_matrix.hpp"
#include "engine/compiler/schedule/schedule.hpp"
#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// What a run asks of a Schedule. Each `graph` is a copy of the system's.

/// A semi-implicit step is linear in its unknown, and takes only the stiff part of the Jacobian.
enum class Stepping { semi_implicit, implicit };

/// The results are h du/dt, and the products are (1 − h J) times the direction. A semi-implicit step without
/// stiff walls needs none of the latter. The figures are those of a DivisorFigures. For stencils, a divisor
/// that is real and diagonal also gives the box symbols.
Schedule::Targets stepping_targets(const EquationSystem& system, OperatorGraph& graph, Stepping stepping);

/// h du/dt alone, for an explicit step.
Schedule::Targets rate_targets(const EquationSystem& system, OperatorGraph& graph);

/// Where those products take scaled directions (dilute.hpp), these products turn them back. Else there are
/// none.
Schedule::Targets unscaling_targets(const EquationSystem& system, OperatorGraph& graph);

/// The J that each mode is divided by. A coefficient that varies is replaced by its mean or its largest
/// value.
SymbolMatrix frozen_jacobian(const EquationSystem& system, OperatorGraph& graph, Stepping stepping);

/// 1 − h J(k), with the coefficients of J frozen, and what else kernels/solver/divide.cl needs.
struct DivisorFigures {
    std::span<const Expression> all;
    std::size_t fields = 0;

    Complex entry(std::size_t i, std::size_t j) const {
        return {all[2 * (i * fields + j)], all[2 * (i * fields + j) + 1]};
    }
    Expression variance(std::size_t i) const { return all[2 * fields * fields + i]; }
    /// Whether any entry off the diagonal is not 0.
    bool is_coupled() const;
};

/// Totals of the part of the energy that is neither pointwise nor a symbol's, and of its size; or none.
Schedule::Targets energy_targets(const EquationSystem& system, OperatorGraph& graph);
/// The measures, and then the defect and the allowance of each requirement.
Schedule::Targets measure_targets(const EquationSystem& system, OperatorGraph& graph);
/// A state with the `shown` values of its fields, or the like. There are no targets where no field has one.
/// The `bounded` ones are products, since they need the state before as a direction.
Schedule::Targets replacing_targets(const EquationSystem& system, OperatorGraph& graph,
                                    int FieldEquation::*replacement);
/// One expression at every point.
Schedule::Targets quantity_targets(Expression quantity);

/// A field's kT over the volume of the box.
Expression mode_temperature(const EquationSystem& system, int field, OperatorGraph& graph);
/// The variance of the noise that a semi-implicit step adds to each mode of a field, before it divides by
/// `divisor`. `a` is h times the mobility's multiplier, and `curvature` stands for the slope of the explicit
/// part.
Expression mode_variance(const EquationSystem& system, int field, Expression a, Expression divisor,
                         Expression curvature);

}  // namespace spinodal

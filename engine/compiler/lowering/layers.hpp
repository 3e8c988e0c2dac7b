#pragma once

#include <optional>

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// For stencils, the two half cells beside a face are layers in series, so the coefficient of a flux has
/// their harmonic mean there. That does not hold for its dependence on a field that the flux itself moves:
/// the field passes through all values between those of the cells, and a harmonic mean would pin it where its
/// mobility vanishes. Over those fields, the coefficient has its plain mean.
///
/// Above the second order, only a coefficient that jumps has layers. Any other is smooth enough to be
/// interpolated.

/// Records the coefficients of the fluxes in that field's equation, in the graph's `flux_coefficients`.
/// `is_rough` says whether a field has jumps that nothing smooths.
void note_flux_coefficients(Expression equation, Expression field, const NodeTest& is_rough);

/// Whether a coefficient has a step in it, or such a field.
bool jumps(Expression coefficient, const NodeTest& is_rough);

/// Whether any of those has layers.
bool has_layers(OperatorGraph& graph);

/// Of a coefficient that has layers, its atoms that its fluxes move. For any other, nothing.
std::optional<std::vector<Expression>> moved_atoms(Expression coefficient);

/// With each product of such a coefficient and a slope as an `on_faces` node of the two.
Expression with_layered_fluxes(Expression root);

/// The harmonic mean of two numbers of one sign, and 0 for any others.
Expression in_series(Expression a, Expression b);

}  // namespace spinodal

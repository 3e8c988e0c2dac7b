#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// The logarithms of the fields in a system's equations.
///
/// An iterate of Newton's method may lie where a logarithm has no value. So below a *floor*, each goes on
/// along its tangent. A solve lowers the floor until no argument lies under it, or until it is round-off, so
/// the result is that of the true equation. The floor is a share of the argument's *scale*, which is what the
/// argument would change by if each field changed by its own extent.
struct Logarithms {
    /// Symbols, which are declared with the first logarithm. The host's formulas have a floor of almost 0.
    int floor = -1;
    int slack = -1;            ///< How far below 0 an argument may lie by round-off, as a share of its scale.
    std::vector<int> extents;  ///< max |u| of each field.
    std::vector<int> arguments;  ///< The nodes of those that the fields must keep positive.

    /// With its logarithms extended, and their arguments noted. One in a branch that the fields may switch
    /// off is left alone.
    Expression extended(Expression root);
    /// For a measure or an output, where every positive argument keeps its true logarithm. One that is 0 but
    /// for the errors of the fields gets that of a tiny number, so that c ln c stays finite.
    Expression observed(Expression root);

    /// The least argument, over its scale. None without any.
    Expression least(OperatorGraph& graph) const;
    /// The fields, moved just so far that each argument is at least `target` times its scale. An argument is
    /// left alone unless it lies between `from` and `to` times that. Only the fields that are `movable` move.
    std::vector<Expression> lifted(Expression target, Expression from, Expression to,
                                   const std::vector<bool>& movable) const;

    /// The terms of a sum that are pointwise and hold an extended logarithm, and the others.
    std::pair<Expression, Expression> split(Expression sum) const;
    /// Whether a node is the difference between an argument and its floor.
    bool is_margin(Expression node) const;

private:
    void declare_symbols(OperatorGraph& graph);
    Expression scale_of(Expression argument) const;
};

}  // namespace spinodal

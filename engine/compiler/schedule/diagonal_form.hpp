#pragma once

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// A system whose every rate is
///
///     ∂û/∂t = −M A(k) (FFT(N) + L(k) û),
///
/// with N pointwise in all fields, and M, A and L never negative. A whole step of it is a single pass.
struct DiagonalForm {
    struct Row {
        Expression mobility;    ///< M
        Expression relaxation;  ///< A
        Expression local;       ///< N
        Expression symbol;      ///< L
        /// Where L might be negative: L as it was before the field's `shift` moved from N to it. A function
        /// of k².
        Expression unshifted = {};
    };

    std::vector<Row> rows;
    bool is_symmetric = false;  ///< So is ∂N/∂u, and conjugate gradients can solve an implicit step.
};

/// In `graph`, a copy of the system's.
std::optional<DiagonalForm> diagonal_form(const EquationSystem& system, OperatorGraph& graph);

/// The least shift that keeps such a symbol from being negative on the grid, and a little more. A negative
/// one would grow the round-off in the redundant half of a spectrum, which N never sees.
double needed_shift(const Formula& unshifted, const OperatorGraph& graph, std::vector<double> values);

}  // namespace spinodal

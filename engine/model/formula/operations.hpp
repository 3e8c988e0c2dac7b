#pragma once

#include <string_view>

#include "engine/model/formula/graph.hpp"

namespace spinodal {

/// A value and its derivative.
struct Dual {
    Expression value;
    Expression derivative;
};

/// What an operation of one operand makes of −a.
enum class Symmetry { none, even, odd };

/// All that is known about one pointwise operation.
struct Operation {
    Op op;
    std::string_view name;  ///< As a formula calls it; empty where it cannot.
    int operands;
    double (*evaluate)(double a, double b);
    std::string_view opencl;  ///< With {0} and {1} for the operands.
    /// The derivative of y = op(a, b).
    Expression (*chain_rule)(Expression y, Dual a, Dual b);
    Symmetry symmetry = Symmetry::none;
    bool is_slow = false;      ///< Reading it from memory is faster than working it out again.
    bool is_singular = false;  ///< It may be infinite or undefined for finite operands.
};

/// The same as `evaluate`, for so many pairs of operands.
void evaluate_all(Op op, const double* a, const double* b, double* results, std::size_t count);

std::span<const Operation> operations();

inline const Operation& operation(Op op) {
    static const std::span<const Operation> all = operations();
    return all[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::add)];
}

}  // namespace spinodal

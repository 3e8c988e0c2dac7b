#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace spinodal {

enum class Op : std::uint8_t {
    constant,
    symbol,
    add,
    subtract,
    multiply,
    divide,
    /// These two are 0 where a factor, or the numerator, is 0, even if the other is infinite or undefined.
    guarded_multiply,
    guarded_divide,
    power,
    min,
    max,
    negate,
    sqrt,
    exp,
    log,
    sin,
    cos,
    tan,
    tanh,
    abs,
    step
};

/// One operation of a formula. Operands `a` and `b` are the numbers of earlier nodes, or -1.
struct Node {
    Op op = Op::constant;
    int a = -1;
    int b = -1;
    int symbol = -1;
    double value = 0;
};

/// The result of an operation that takes operands. Those that take one ignore `b`.
double operate(Op op, double a, double b);

/// An expression over numbered symbols, stored as nodes in evaluation order with the result last.
/// Equal subexpressions share a node, and nothing here recurses, however long the formula.
class Formula {
public:
    Formula() : nodes_(1) {}
    explicit Formula(std::vector<Node> nodes) : nodes_(std::move(nodes)) {}

    const std::vector<Node>& nodes() const { return nodes_; }
    bool is_constant() const { return nodes_.back().op == Op::constant; }
    bool uses(int symbol) const;
    /// Whether it uses any of the symbols 0 … count − 1.
    bool uses_any(int count) const;
    /// One more than the highest symbol in use.
    int symbol_count() const;

    double operator()(std::span<const double> symbols) const;
    Formula derivative(int symbol) const;
    /// The derivative along a direction, in which each symbol i < count changes by symbol first + i.
    Formula change(int count, int first) const;

    /// Continues each logarithm of the symbols 0 … count − 1 below symbol `floor`, along its tangent. Then x
    /// ln x is finite and convex for every x, and a parabola down there, which suits Newton's method.
    Formula with_extended_logs(int count, int floor) const;
    /// The least argument of those logarithms, if there are any.
    std::optional<Formula> least_log_argument(int count) const;

    /// The body of an OpenCL C function that returns the value as `real`. `symbols` spells each symbol,
    /// so no name that a user typed reaches a compiler.
    std::string opencl(const std::vector<std::string>& symbols) const;

private:
    std::vector<Node> nodes_;
};

}  // namespace spinodal

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace spinodal {

/// Those from `add` on have a row in the table of operations.cpp, in this order.
enum class Op : std::uint8_t {
    constant,
    symbol,
    /// It looks beyond one place, as a derivative does. engine/equations gives it its meaning.
    nonlocal,
    add,
    subtract,
    multiply,
    divide,
    /// These two are 0 where a factor, or the numerator, is 0, even if the other is infinite or undefined.
    guarded_multiply,
    guarded_divide,
    /// b where a is not 0, and else 0.
    when,
    /// 1 where a equals b, and else 0.
    equal,
    /// The number at place a among the tables that a device holds. The host takes b for it.
    entry,
    power,
    min,
    max,
    atan2,
    negate,
    sqrt,
    exp,
    log,
    sin,
    cos,
    tan,
    asin,
    acos,
    atan,
    sinh,
    cosh,
    tanh,
    erf,
    abs,
    floor,
    step,
    /// a, without a derivative.
    frozen,
    /// a, or 0 where that is infinite or undefined.
    finite
};

/// One operation of a formula. Operands `a` and `b` are the numbers of earlier nodes, or -1. A nonlocal node
/// keeps its kind in `symbol` and a detail in `value`.
struct Node {
    Op op = Op::constant;
    int a = -1;
    int b = -1;
    int symbol = -1;
    double value = 0;
};

/// A pointwise expression over numbered symbols, for the host to evaluate. Its nodes are in the order of
/// evaluation, with the result last, so nothing here recurses, however long the formula.
class Formula {
public:
    Formula() : nodes_(1) {}
    explicit Formula(std::vector<Node> nodes) : nodes_(std::move(nodes)) {}

    const std::vector<Node>& nodes() const { return nodes_; }
    bool is_constant() const { return nodes_.back().op == Op::constant; }
    bool uses(int symbol) const;
    /// One more than the highest symbol in use.
    int symbol_count() const;

    double operator()(std::span<const double> symbols) const;
    /// Fills `results` at many points, several times as fast. `read` gives a symbol's values there, or
    /// returns one value
    /// for all of them.
    using SymbolReader = std::function<std::optional<double>(int symbol, std::span<double> values)>;
    void evaluate(std::span<double> results, const SymbolReader& read) const;
    Formula derivative(int symbol) const;

private:
    std::vector<Node> nodes_;
};

}  // namespace spinodal

#include "engine/formula/formula.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace spinodal {

double operate(Op op, double a, double b) {
    switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::guarded_multiply: return a == 0 || b == 0 ? 0 : a * b;
    case Op::guarded_divide: return a == 0 ? 0 : a / b;
    case Op::power: return std::pow(a, b);
    case Op::min: return std::fmin(a, b);
    case Op::max: return std::fmax(a, b);
    case Op::negate: return -a;
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::tanh: return std::tanh(a);
    case Op::abs: return std::abs(a);
    case Op::step: return a > 0 ? 1 : 0;
    case Op::constant:
    case Op::symbol: break;
    }
    throw std::logic_error("a constant or a symbol has no operands");
}

bool Formula::uses(int symbol) const {
    return std::any_of(nodes_.begin(), nodes_.end(), [&](const Node& node) { return node.symbol == symbol; });
}

bool Formula::uses_any(int count) const {
    return std::any_of(nodes_.begin(), nodes_.end(),
                       [&](const Node& node) { return node.symbol >= 0 && node.symbol < count; });
}

int Formula::symbol_count() const {
    int count = 0;
    for (const Node& node : nodes_) count = std::max(count, node.symbol + 1);
    return count;
}

double Formula::operator()(std::span<const double> symbols) const {
    thread_local std::vector<double> values;  // Called once per cell, so it must not allocate.
    values.resize(nodes_.size());
    double* next = values.data();
    for (const Node& node : nodes_) {
        if (node.op == Op::constant) {
            *next++ = node.value;
        } else if (node.op == Op::symbol) {
            *next++ = symbols[node.symbol];
        } else {
            *next++ = operate(node.op, values[node.a], node.b < 0 ? 0 : values[node.b]);
        }
    }
    return values.back();
}

}  // namespace spinodal

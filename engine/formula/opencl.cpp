#include <fmt/format.h>

#include <cmath>

#include "engine/formula/formula.hpp"

namespace spinodal {
namespace {

/// REAL, from kernels/core/precision.cl, gives a literal the kernel's precision.
std::string literal(double value) {
    if (std::isnan(value)) return "NAN";
    if (std::isinf(value)) return value > 0 ? "INFINITY" : "-INFINITY";
    return fmt::format("REAL({:.17e})", value);
}

const char* pattern(Op op) {
    switch (op) {
    case Op::add: return "t{} + t{}";
    case Op::subtract: return "t{} - t{}";
    case Op::multiply: return "t{} * t{}";
    case Op::divide: return "t{} / t{}";
    case Op::guarded_multiply: return "t{0} == 0 || t{1} == 0 ? 0 : t{0} * t{1}";
    case Op::guarded_divide: return "t{0} == 0 ? 0 : t{0} / t{1}";
    case Op::power: return "pow(t{}, t{})";
    case Op::min: return "fmin(t{}, t{})";
    case Op::max: return "fmax(t{}, t{})";
    case Op::negate: return "-t{}";
    case Op::sqrt: return "sqrt(t{})";
    case Op::exp: return "exp(t{})";
    case Op::log: return "log(t{})";
    case Op::sin: return "sin(t{})";
    case Op::cos: return "cos(t{})";
    case Op::tan: return "tan(t{})";
    case Op::tanh: return "tanh(t{})";
    case Op::abs: return "fabs(t{})";
    case Op::step: return "t{} > 0 ? 1 : 0";
    case Op::constant:
    case Op::symbol: break;
    }
    return "";
}

std::string expression(const Node& node, const std::vector<std::string>& symbols) {
    if (node.op == Op::constant) return literal(node.value);
    if (node.op == Op::symbol) return symbols.at(node.symbol);
    return fmt::format(fmt::runtime(pattern(node.op)), node.a, node.b);
}

}  // namespace

std::string Formula::opencl(const std::vector<std::string>& symbols) const {
    std::string body;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        body += fmt::format("    const real t{} = {};\n", i, expression(nodes_[i], symbols));
    }
    return body + fmt::format("    return t{};\n", nodes_.size() - 1);
}

}  // namespace spinodal

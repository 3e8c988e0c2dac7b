#include "engine/compiler/codegen/printer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "engine/device/compute/kernel.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/model/formula/operations.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

std::string literal(double value) {
    if (!std::isfinite(value))
        return std::isnan(value) ? "(real)NAN" : value > 0 ? "(real)INFINITY" : "(real)-INFINITY";
    const std::string digits = fmt::format("{}", value);
    return fmt::format("REAL({}{})", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "");
}

}  // namespace

std::string UniformTable::reference_to(Expression uniform) {
    const auto place = std::ranges::find(nodes_, uniform.number) - nodes_.begin();
    if (place == std::ssize(nodes_)) {
        nodes_.push_back(uniform.number);
        formulas_.push_back(uniform.graph->extract(uniform));
    }
    return fmt::format("{}_at({})", lower_case(type_), place);
}

std::string UniformTable::declaration() const {
    if (formulas_.size() > Uniforms::most_by_value)
        return fmt::format("typedef global const real* {0};\n#define {1}_at(i) {1}[i]\n", type_,
                           lower_case(type_));
    return fmt::format("typedef struct {{ real at[{2}]; }} {0};\n#define {1}_at(i) {1}.at[i]\n", type_,
                       lower_case(type_), std::max<std::size_t>(1, formulas_.size()));
}

std::vector<double> UniformTable::values(std::span<const double> symbols) const {
    std::vector<double> all(std::max<std::size_t>(1, formulas_.size()));
    std::ranges::transform(formulas_, all.begin(), [&](const Formula& formula) { return formula(symbols); });
    return all;
}

void Printer::define(Expression node, const std::string& source) {
    names_[node] = fmt::format("t{}", ++variables_);
    add(fmt::format("const real {} = {};", names_[node], source));
}

std::string Printer::operator()(Expression root) {
    const OperatorGraph& graph = graph_of(root);
    const auto is_leaf = [&](Expression node) {
        return names_.contains(node) || is_atom(node) || graph.is_uniform(node) || is_stored_(node);
    };
    const std::vector<Expression> nodes = nodes_under({root}, is_leaf);
    // A product with a reciprocal is quicker than a quotient, but may just miss a whole number.
    const bool needs_whole_numbers =
        std::ranges::any_of(nodes, [](Expression node) { return node.node().op == Op::floor; });
    const auto is_scaled = [&](Expression node) {
        return !needs_whole_numbers && node.node().op == Op::divide && !is_stored_(node) &&
               graph.depends(node, on_fields) && node.b().node().op == Op::constant;
    };
    for (const Expression node : nodes) {
        if (names_.contains(node)) continue;
        if (node.node().op == Op::constant) {
            names_[node] = literal(node.node().value);
        } else if (graph.is_uniform(node)) {
            names_[node] = uniforms_.reference_to(node);
        } else if (is_scaled(node)) {
            define(node, fmt::format("{} * {}", names_.at(node.a()), literal(1 / node.b().node().value)));
        } else {
            define(node, source_of(node));
        }
    }
    return names_[root];
}

std::string Printer::source_of(Expression node) {
    const OperatorGraph& graph = graph_of(node);
    if (is_stored_(node)) return reader_(node);
    if (!is_atom(node)) {
        const Op op = node.node().op;
        const std::string_view pattern = op == Op::power && graph.depends(node, on_waves)
                                             ? "power_of_wave({0}, {1})"
                                             : operation(op).opencl;
        return fmt::format(fmt::runtime(pattern), names_.at(node.a()), node.b() ? names_.at(node.b()) : "");
    }
    const Symbol* symbol = graph.symbol_at(node);
    if (symbol == nullptr) return reader_(node);
    switch (symbol->kind) {
    case Symbol::Kind::index: return fmt::format("source_index(at, {}, 0, false)", symbol->index);
    case Symbol::Kind::open: return fmt::format("is_open(at, {}) ? 1 : 0", symbol->index);
    case Symbol::Kind::reach:
        return fmt::format("is_open(at, {0}) ? 1 : crossing_of(at, {0}, mesh).x", symbol->index);
    case Symbol::Kind::area:
        return fmt::format("is_open(at, {0}) ? 0 : crossing_of(at, {0}, mesh).y", symbol->index);
    case Symbol::Kind::cut_face: return fmt::format("face_weight(at, {})", symbol->index);
    case Symbol::Kind::per_cut_cell: return "per_cell_weight(at)";
    case Symbol::Kind::map: return fmt::format("map_value(at, {}, mesh)", symbol->index);
    case Symbol::Kind::label:
        return fmt::format("map_value(at, {}, mesh)", graph.sparse.first_map + symbol->index);
    case Symbol::Kind::wavenumber: return fmt::format("mode.{0} * unit.{0}", "xyz"[symbol->index]);
    case Symbol::Kind::wavenumber_squared: return "wavenumber_squared(mode, unit)";
    case Symbol::Kind::nyquist: return fmt::format("is_nyquist(mode, {})", symbol->index);
    default: return reader_(node);
    }
}

std::string read_from_arrays(Expression atom) {
    const Symbol& symbol = *graph_of(atom).symbol_at(atom);
    return fmt::format("{}[{}]", symbol.kind == Symbol::Kind::field ? 'u' : 'x', symbol.index);
}

std::string by_cases(const std::string& selector, std::span<const std::string> bodies, std::size_t first) {
    if (std::ranges::count(bodies, bodies[0]) == std::ssize(bodies)) return bodies[0];
    const std::size_t half = bodies.size() / 2;
    const auto indented = [](const std::string& body) {
        std::string text;
        std::istringstream lines(body);
        for (std::string line; std::getline(lines, line);) text += "    " + line + '\n';
        return text;
    };
    return fmt::format("    if ({} < {}) {{\n{}    }} else {{\n{}    }}\n", selector, first + half,
                       indented(by_cases(selector, bodies.first(half), first)),
                       indented(by_cases(selector, bodies.subspan(half), first + half)));
}

std::string with_place(const std::string& body, const std::string& mesh) {
    static const Pattern names_place(R"([( ]at[,.)])");
    return names_place.is_in(body)
               ? fmt::format("    const Place at = place_of_point(point, {});\n{}", mesh, body)
               : body;
}

std::string function_text(const std::string& signature, const std::string& body) {
    return fmt::format("INLINE {} {{\n{}}}\n", signature, body);
}

}  // namespace spinodal

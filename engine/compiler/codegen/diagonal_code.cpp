#include "engine/compiler/codegen/diagonal_code.hpp"

#include <fmt/format.h>

#include "engine/compiler/graph/calculus.hpp"
#include "engine/compiler/schedule/diagonal_form.hpp"
#include "engine/compiler/schedule/targets.hpp"
#include "engine/model/formula/differentiation.hpp"

namespace spinodal {
namespace {

Code waves_code(const EquationSystem& system, OperatorGraph& graph, const DiagonalForm& form) {
    Code code{{}, UniformTable("Waves")};
    std::vector<std::string> bodies;
    for (int i = 0; const DiagonalForm::Row& row : form.rows) {
        const Expression a = graph.symbol(graph.controls.step) * row.mobility * row.relaxation;
        const Expression damping = graph.symbol(graph.controls.damping[i]);
        Expression curvature = graph.symbol(graph.controls.curvature[i]);
        if (row.unshifted) curvature = curvature - graph.symbol(graph.controls.shift[i]);
        const Expression variance =
            system.fields[i].has_mode_noise
                ? mode_variance(system, i, a, 1 + a * (row.symbol + damping), curvature)
                : graph.constant(0);
        const Expression stage_variance =
            system.fields[i].has_mode_noise ? mode_temperature(system, i, graph) * a : graph.constant(0);
        Printer print(code.uniforms);
        for (const auto& [member, value] : {std::pair("a", a),
                                            {"symbol", row.symbol},
                                            {"damping", damping},
                                            {"variance", variance},
                                            {"stage_variance", stage_variance}})
            print.add(fmt::format("wave.{} = {};", member, print(value)));
        bodies.push_back(print.body());
        ++i;
    }
    code.source.files["generated/waves.cl"] =
        code.uniforms.declaration() +
        function_text("Wave wave_of(Mode mode, real4 unit, Waves waves)",
                      "    Wave wave;\n" + by_cases("mode.field", bodies) + "    return wave;\n");
    return code;
}

/// Works out all values before it overwrites any.
std::string replacing(const char* array, const std::vector<Expression>& values, UniformTable& uniforms) {
    Printer print(uniforms, read_from_arrays);
    for (const Expression value : values) print(value);
    for (int i = 0; const Expression value : values)
        print.add(fmt::format("{}[{}] = {};", array, i++, print(value)));
    return with_place(print.body(), "0");
}

Code local_code(const DiagonalForm& form) {
    std::vector<Expression> parts;
    std::vector<Expression> products;
    for (const DiagonalForm::Row& row : form.rows) {
        parts.push_back(row.local);
        if (form.is_symmetric) products.push_back(jacobian_product(row.local));
    }
    Code code{{}, UniformTable("Locals")};
    std::string text = function_text("void to_local_parts(index_t point, real* u, Locals locals)",
                                     replacing("u", parts, code.uniforms));
    text += function_text("void times_curvature(index_t point, const real* u, real* x, Locals locals)",
                          replacing("x", products, code.uniforms));
    code.source.files["generated/local.cl"] = code.uniforms.declaration() + text;
    return code;
}

}  // namespace

std::optional<DiagonalCode> diagonal_code(const EquationSystem& system) {
    OperatorGraph graph = system.graph;
    const std::optional<DiagonalForm> form = diagonal_form(system, graph);
    if (!form) return std::nullopt;
    DiagonalCode code{waves_code(system, graph, *form), local_code(*form), form->is_symmetric, {}};
    code.waves.source.macros["NOISY"] = system.is_noisy() ? "1" : "0";
    for (int i = 0; i < system.field_count(); ++i) {
        if (const Expression unshifted = form->rows[i].unshifted)
            code.unshifted[i] = graph.extract(unshifted);
    }
    return code;
}

Code meter_code(const EquationSystem& system) {
    OperatorGraph graph = system.graph;
    const std::optional<DiagonalForm> form = diagonal_form(system, graph);
    const auto or_zero = [&](int node) { return node < 0 ? graph.constant(0) : graph[node]; };
    const Expression f = or_zero(system.local_energy);
    Code code;
    std::vector<std::string> figures;
    std::vector<std::string> symbols;
    for (int i = 0; i < system.field_count(); ++i) {
        // Among many fields, the first of a family works out the mean f″ of all its members.
        Expression curvature = graph.constant(0);
        double members = 0;
        for (int j = i; j < system.field_count() && system.curvature_source(j) == i; ++j, ++members) {
            const Expression slope = form ? form->rows[j].local : partial_derivative(f, graph.field(j));
            curvature = curvature + partial_derivative(slope, graph.field(j)).with(Op::max, 0);
        }
        Printer at_point(code.uniforms, [](Expression atom) {
            return fmt::format("VALUE(u, {}, point)", atom.node().symbol);
        });
        const std::array names{at_point(i == 0 ? f : graph.constant(0)),
                               at_point(1 / std::max(members, 1.0) * curvature),
                               at_point(or_zero(i == 0 ? system.log_argument : -1)),
                               at_point(i == 0 ? uncancelled(f) : graph.constant(0))};
        at_point.add(fmt::format("return (real4)({}, {}, {}, {});", names[0], names[1], names[2], names[3]));
        figures.push_back(with_place(at_point.body(), "mesh"));

        Printer at_mode(code.uniforms);
        at_mode.add(fmt::format("return {};", at_mode(or_zero(system.fields[i].energy_symbol))));
        symbols.push_back(at_mode.body());
    }
    code.source.files["generated/meter.cl"] =
        code.uniforms.declaration() +
        function_text(
            "real4 local_figures(int field, size_t point, global const real* u, global const uchar* mesh, "
            "Uniforms "
            "uniforms)",
            by_cases("field", figures)) +
        function_text("real energy_symbol(Mode mode, real4 unit, Uniforms uniforms)",
                      by_cases("mode.field", symbols));
    return code;
}

}  // namespace spinodal

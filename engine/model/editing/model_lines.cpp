#include "engine/model/editing/model_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/model/editing/rate_formula.hpp"
#include "engine/model/scenario/keys.hpp"

namespace spinodal {
namespace {

using Lines = std::vector<ModelLine>;

std::string as_one(const Formulas& formulas) {
    return formulas.is_single() ? formulas.formula
                                : fmt::format("vector({})", fmt::join(formulas.all(), ", "));
}

/// One that can be removed, where it is in use.
void add_term(Lines& lines, const std::string& path, const std::string& left, const std::string& right,
              const std::string& remark, const char* absent = "") {
    if (right != absent) lines.push_back({path, left, right, remark, path});
}

void add_equation(Lines& lines, const Scenario& scenario, const Field& field) {
    const std::string removal = scenario.fields.size() > 1 ? "fields." + field.name : "";
    if (!field.solve.empty()) {
        lines.push_back({field_key(field, "solve"), {}, field.solve, "gives " + field.name, removal});
    } else if (field.rate.empty() && !field.update.empty()) {
        lines.push_back({field_key(field, "update"), field.name, field.update, "after each step", removal});
    } else {
        lines.push_back({field_key(field, "rate"),
                         "rate(" + field.name + ')',
                         field.rate.empty() ? rate_outline(scenario, field) : field.rate,
                         {},
                         removal});
    }
}

void add_flow_equation(Lines& lines, const Scenario& scenario) {
    const Flow& flow = scenario.flow;
    std::string forces = "div(2 * eta * D) - grad(p)";
    for (const Field& field : scenario.fields) {
        if (scenario.free_energy.empty() || !field.is_gradient_flow()) continue;
        const std::string capillary = fmt::format("mu({0}) * grad({0})", field.name);
        forces += " + " + (field.count ? "sum(" + capillary + ')' : capillary);
    }
    lines.push_back(
        {.path = "momentum",
         .left = flow.has_inertia() ? "rho * (rate(v) + dot(v, grad(v)))" : "0",
         .right = forces + (flow.drag.empty() ? "" : " - gamma * v") + (flow.force.empty() ? "" : " + b"),
         .remark = "∇·v = 0",
         .is_key = false});
}

void add_energy(Lines& lines, const Scenario& scenario) {
    const bool has_one_letter = scenario.fields.size() == 1 && scenario.fields[0].name.size() == 1;
    lines.push_back({.path = "energy",
                     .left = "F",
                     .right = "integral(" + energy_outline(scenario) + ')',
                     .remark = "μ = δF/δ" + (has_one_letter ? scenario.fields[0].name : "(field)"),
                     .is_key = false});
    const bool is_needed = std::ranges::any_of(scenario.fields, &Field::is_gradient_flow);
    lines.push_back({"model.free_energy", "f", scenario.free_energy, "free energy",
                     is_needed ? "" : "model.free_energy"});
}

void add_walls(Lines& lines, const Scenario& scenario, const Field& field) {
    constexpr std::array places{"at low x", "at high x", "at low y",          "at high y",
                                "at low z", "at high z", "at the mask's edge"};
    const std::array<std::string, Wall::kinds.size()> symbols{symbol_of(scenario, field, "theta"), "f_wall",
                                                              field.name, symbol_of(scenario, field, "j"),
                                                              symbol_of(scenario, field, "mu")};
    for (std::size_t wall = 0; wall < field.walls.size(); ++wall) {
        const std::vector<Wall::Part>& parts = field.walls.at(wall).parts;
        if (parts.empty()) continue;
        const auto& [kind, formula, where] = parts.front();
        add_term(lines, wall_key(field, wall), symbols.at(static_cast<std::size_t>(kind)), formula,
                 places.at(wall) + std::string(parts.size() > 1 ? ", and more"
                                               : where.empty()  ? ""
                                                                : ", in part"));
    }
}

void add_coefficients(Lines& lines, const Scenario& scenario, const Field& field) {
    const auto add = [&](const char* key, const std::string& text, const char* remark, const char* absent) {
        add_term(lines, field_key(field, key), symbol_of(scenario, field, key), text, remark, absent);
    };
    if (field.count)
        lines.push_back(
            {field_key(field, "count"), "N_" + field.name, fmt::format("{}", *field.count), "fields"});
    if (field.is_gradient_flow() || field.kappa != "0")
        lines.push_back({field_key(field, "kappa"), symbol_of(scenario, field, "kappa"), field.kappa,
                         "cost of gradients"});
    if (field.is_gradient_flow())
        lines.push_back({field_key(field, "mobility"), symbol_of(scenario, field, "mobility"),
                         as_one(field.mobility), "mobility"});
    add("order", field.order, "order", "1");
    add("source", field.source, "source", "");
    add("kT", field.kT, "strength of the noise ξ", "0");
    add("long_range", field.long_range, "long range", "0");
    add("misfit", as_one(field.misfit), "misfit", "0");
    if (!field.rate.empty())
        add_term(lines, field_key(field, "update"), field.name, field.update, "after each step");
    if (field.bounds.size() == 2)
        add_term(lines, field_key(field, "bounds"), "",
                 fmt::format("bounds({}, {}, {})", field.bounds[0], field.name, field.bounds[1]), "bounds");
    add_term(lines, field_key(field, "total"), "sum(" + field.name + ')', field.total, "at every point");
    if (!field.monotone.empty())
        add_term(lines, field_key(field, "monotone"), "",
                 "rate(" + field.name + (field.monotone == "up" ? ") >= 0" : ") <= 0"), "monotone");
    add_walls(lines, scenario, field);
}

}  // namespace

Lines equation_lines(const Scenario& scenario) {
    Lines lines;
    for (const Field& field : scenario.fields) add_equation(lines, scenario, field);
    if (scenario.flow.is_set()) add_flow_equation(lines, scenario);
    if (!scenario.free_energy.empty()) add_energy(lines, scenario);
    for (const Definition& definition : scenario.definitions)
        add_term(lines, definition_key(definition), definition.name, definition.formula, {});
    for (const Field& field : scenario.fields) add_coefficients(lines, scenario, field);
    const Flow& flow = scenario.flow;
    add_term(lines, "flow.viscosity", "eta", flow.viscosity, "viscosity");
    add_term(lines, "flow.density", "rho", flow.density, "density");
    add_term(lines, "flow.drag", "gamma", flow.drag, "drag");
    add_term(lines, "flow.force", "b", flow.force, "force");
    const Elasticity& elastic = scenario.elasticity;
    for (const auto& [number, text] :
         {std::pair("11", elastic.c11), {"12", elastic.c12}, {"44", elastic.c44}})
        add_term(lines, std::string("elasticity.c") + number, std::string("C") + number, text, "stiffness");
    add_term(lines, "elasticity.stiffness", "C", elastic.stiffness, "stiffness");
    add_term(lines, "elasticity.angles", "theta", as_one(elastic.angles), "turn of the lattice");
    add_term(lines, "elasticity.stress", "mean(sigma)", as_one(elastic.stress), "stress");
    add_term(lines, "elasticity.strain", "mean(epsilon)", as_one(elastic.strain), "strain");
    add_term(lines, "elasticity.pressure", "p", elastic.pressure, "on the mask's edge");
    return lines;
}

Lines leading_lines(const Scenario& scenario) {
    constexpr std::size_t most_equations = 3;
    Lines lines;
    for (const Field& field : scenario.fields) {
        if (lines.size() < most_equations) add_equation(lines, scenario, field);
    }
    if (scenario.flow.is_set()) add_flow_equation(lines, scenario);
    if (!scenario.free_energy.empty()) lines.push_back({"model.free_energy", "f", scenario.free_energy});
    for (ModelLine& line : lines) line = {line.path, line.left, line.right, {}, {}, line.is_key};
    return lines;
}

Lines run_lines(const Scenario& scenario) {
    Lines lines;
    for (const Field& field : scenario.fields) {
        const Source& start = field.initial;
        if (!start.is_set()) continue;
        lines.push_back({field_key(field, "initial"), field.name + "_0",
                         start.file.empty()
                             ? start.formula
                             : "the file " + std::filesystem::path(start.file).filename().string(),
                         "at t = 0"});
    }
    if (scenario.flow.has_inertia())
        lines.push_back(
            {"flow.initial", "v_0", scenario.flow.initial.empty() ? "0" : scenario.flow.initial, "at t = 0"});
    if (!scenario.stop.empty()) add_term(lines, "time.stop", "", scenario.stop + " > 0", "ends the run");
    for (const Definition& measure : scenario.measures)
        add_term(lines, measure_key(measure), measure.name, "mean(" + measure.formula + ')', "measure");
    return lines;
}

}  // namespace spinodal

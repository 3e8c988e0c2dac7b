#include "engine/model/editing/rate_formula.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/model/formula/parser.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

using Texts = std::vector<std::string>;

std::string times(const std::string& factor, const std::string& rest) {
    return factor == "1" ? rest : as_factor(factor) + " * " + rest;
}

/// Of a term that is a product, or a sum whose first part carries its own sign.
std::string plus(const std::string& term) {
    return term.starts_with('-') ? " - " + std::string(trimmed(term.substr(1))) : " + " + term;
}

struct Traits {
    double order = 1;
    bool is_uniform = true;  ///< Its mobility is one number.
};

Traits traits_of(const Scenario& scenario, const Field& field) {
    const std::vector<RunField> all = scenario.run_fields();
    const auto own = std::ranges::find(all, &field, &RunField::table);
    if (own == all.end()) return {};
    const EquationSystem system = equations_of(scenario);
    const FieldEquation& equation = system.fields[own - all.begin()];
    const bool is_fixed = equation.order.formula.is_constant() || equation.varying_mobility;
    return {is_fixed ? equation.order.value : 0.5, !equation.varying_mobility};
}

/// The descent along one potential, with a mobility for all axes or one for each.
std::string descent(const Traits& traits, const Texts& mobilities, const std::string& order,
                    const std::string& field) {
    const std::string potential = "mu(" + field + ')';
    if (mobilities.size() > 1) {
        Texts fluxes;
        for (const std::string& mobility : mobilities)
            fluxes.push_back(times(mobility, fmt::format("d{}({})", "xyz"[fluxes.size()], potential)));
        return fmt::format("div(vector({}))", fmt::join(fluxes, ", "));
    }
    if (traits.order == 0) return '-' + times(mobilities[0], potential);
    if (traits.order != 1)
        return '-' + times(mobilities[0], fmt::format("filter({}, k^(2 * {}))", potential, as_factor(order)));
    return traits.is_uniform ? times(mobilities[0], "lap(" + potential + ')')
                             : "div(" + times(mobilities[0], "grad(" + potential + ')') + ')';
}

std::string noise(const Scenario& scenario, const Field& field, const Traits& traits) {
    const Texts mobilities = field.mobility.all();
    const auto strength = [&](std::size_t axis) {
        const auto own = std::ranges::find(field.mobility.table, field.name, &Definition::name);
        const std::string& mobility = own != field.mobility.table.end()
                                          ? own->formula
                                          : mobilities[std::min(axis, mobilities.size() - 1)];
        return fmt::format("sqrt(2 * {}) * white()", times(mobility, as_factor(field.kT)));
    };
    if (traits.order == 0) return strength(0);
    if (traits.order != 1) return fmt::format("filter({}, k^{})", strength(0), as_factor(field.order));
    Texts parts;
    for (std::size_t axis = 0; axis < scenario.size.size(); ++axis) parts.push_back(strength(axis));
    return fmt::format("div(vector({}))", fmt::join(parts, ", "));
}

/// With those texts for the keys.
std::string rate_with(const Scenario& scenario, const Field& keys, const Traits& traits) {
    std::string rate;
    for (const Definition& entry : keys.mobility.table) {
        const std::string term = descent(traits, {entry.formula}, keys.order, entry.name);
        rate += rate.empty() ? term : plus(term);
    }
    if (rate.empty()) rate = descent(traits, keys.mobility.all(), keys.order, keys.name);
    if (scenario.flow.is_set()) rate += " - dot(v, grad(" + keys.name + "))";
    return keys.source.empty() ? rate : rate + plus(keys.source);
}

}  // namespace

std::string as_factor(const std::string& formula) {
    const bool is_bare = is_formula_name(formula) || number_from<double>(formula).value_or(-1) >= 0;
    return is_bare ? formula : '(' + formula + ')';
}

std::string symbol_of(const Scenario& scenario, const Field& field, const std::string& key) {
    static const std::map<std::string, std::string> symbols{
        {"mobility", "M"}, {"source", "R"}, {"order", "s"}, {"long_range", "sigma"}, {"misfit", "epsilon"}};
    return (symbols.contains(key) ? symbols.at(key) : key) +
           (scenario.fields.size() > 1 ? '_' + field.name : "");
}

std::string rate_formula(const Scenario& scenario, const Field& field) {
    const Traits traits = traits_of(scenario, field);
    return rate_with(scenario, field, traits) +
           (field.kT == "0" ? "" : " + " + noise(scenario, field, traits));
}

std::string rate_outline(const Scenario& scenario, const Field& field) {
    Field symbols = field;
    symbols.mobility.formula = symbol_of(scenario, field, "mobility");
    for (std::size_t axis = 0; axis < field.mobility.list.size(); ++axis)
        symbols.mobility.list[axis] = std::string("M_") + "xyz"[axis];
    for (Definition& entry : symbols.mobility.table) entry.formula = "M_" + field.name + '_' + entry.name;
    symbols.order = symbol_of(scenario, field, "order");
    if (!field.source.empty()) symbols.source = symbol_of(scenario, field, "source");
    return rate_with(scenario, symbols, traits_of(scenario, field)) +
           (field.kT == "0" ? "" : " + " + symbol_of(scenario, field, "xi"));
}

std::string energy_outline(const Scenario& scenario) {
    std::string density = "f";
    bool has_walls = false;
    for (const Field& field : scenario.fields) {
        const auto add = [&](const char* key, const std::string& rest) {
            const std::string term = symbol_of(scenario, field, key) + " / 2 * " + rest;
            density += " + " + (field.count ? "sum(" + term + ')' : term);
        };
        if (field.kappa != "0") add("kappa", fmt::format("dot(grad({0}), grad({0}))", field.name));
        if (field.long_range != "0") add("long_range", fmt::format("{0} * filter({0}, k^-2)", field.name));
        has_walls |= field.has_wall(Wall::Kind::angle) || field.has_wall(Wall::Kind::energy);
    }
    return density + (!scenario.elasticity.is_set() ? "" : " + f_elastic") + (has_walls ? " + f_wall" : "");
}

}  // namespace spinodal

#include "engine/scenario/model.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "engine/formula/parser.hpp"
#include "engine/scenario/keys.hpp"

namespace spinodal {
namespace {

Formula parse(const std::string& key, const std::string& text, Vocabulary vocabulary,
              const Scenario& scenario) {
    for (const Parameter& parameter : scenario.parameters) vocabulary.names.push_back(parameter.name);
    try {
        return parse_formula(text, vocabulary);
    } catch (const InputError& error) {
        throw KeyError(key, error.what());
    }
}

Formula of_field(const std::string& key, const std::string& text, const Scenario& scenario) {
    return parse(key, text, {{scenario.fields.front().name}}, scenario);
}

double coefficient(const Scenario& scenario, const Model& model, const std::string& name,
                   const std::string& text, double most = std::numeric_limits<double>::infinity()) {
    const Field& field = scenario.fields.front();
    const std::string key = field_key(field, name);
    const Formula formula = of_field(key, text, scenario);
    if (formula.uses(0)) {
        throw KeyError(key, fmt::format("depends on {}, which this version does not support. Use numbers and "
                                        "parameters only",
                                        field.name));
    }
    const double value = model.at(formula, 0);
    if (!std::isfinite(value) || value < 0 || value > most) {
        throw KeyError(key, fmt::format("comes to {}, but must be {}", value,
                                        std::isinf(most) ? "0 or more" : fmt::format("from 0 to {}", most)));
    }
    return value;
}

}  // namespace

double Model::at(const Formula& formula, double u) const {
    std::vector<double> symbols{u};
    symbols.insert(symbols.end(), parameters.begin(), parameters.end());
    return formula(symbols);
}

std::optional<double> Model::mean_shift_per_unit(int parameter) const {
    const Formula slope = initial.derivative(coordinates + parameter);
    if (!slope.is_constant() || slope({}) == 0) return std::nullopt;
    return slope({});
}

Model model_of(const Scenario& scenario) {
    const Field& field = scenario.fields.front();
    Model model;
    for (const Parameter& parameter : scenario.parameters) model.parameters.push_back(parameter.value);
    model.f = of_field("model.free_energy", scenario.free_energy, scenario);
    model.df = model.f.derivative(0);
    model.d2f = model.df.derivative(0);
    model.initial = parse(field_key(field, "initial"), field.initial, {{"x", "y", "z"}, true}, scenario);
    model.kappa = coefficient(scenario, model, "kappa", field.kappa);
    model.mobility = coefficient(scenario, model, "mobility", field.mobility);
    model.order = coefficient(scenario, model, "order", field.order, 1);
    return model;
}

bool uses_parameter(const Scenario& scenario, int parameter) {
    const Field& field = scenario.fields.front();
    for (const std::string& text : {scenario.free_energy, field.kappa, field.mobility, field.order}) {
        if (of_field("", text, scenario).uses(1 + parameter)) return true;
    }
    return model_of(scenario).initial.uses(Model::coordinates + parameter);
}

bool start_differs(const Scenario& before, const Scenario& after) {
    if (before.seed != after.seed || before.fields.front().initial != after.fields.front().initial)
        return true;
    const Model model = model_of(after);
    const int shared = static_cast<int>(std::min(before.parameters.size(), after.parameters.size()));
    for (int i = 0; i < shared; ++i) {
        if (before.parameters[i].value != after.parameters[i].value &&
            model.initial.uses(Model::coordinates + i) && !model.mean_shift_per_unit(i)) {
            return true;
        }
    }
    return false;
}

}  // namespace spinodal

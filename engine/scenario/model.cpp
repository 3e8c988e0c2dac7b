#include "engine/scenario/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/formula/parser.hpp"
#include "engine/scenario/keys.hpp"

namespace spinodal {
namespace {

const std::vector<std::string> coordinate_names{"x", "y", "z"};

/// Parses a scenario's formulas, and blames the key.
class Reader {
public:
    explicit Reader(const Scenario& scenario) : scenario_(scenario), fields_(scenario.field_names()) {}

    Formula of_fields(const std::string& key, const std::string& text) const {
        return read(key, text, {fields_});
    }
    Formula of_place(const std::string& key, const std::string& text, bool noise) const {
        return read(key, text, {coordinate_names, noise});
    }

    Coefficient coefficient(const std::string& key, const std::string& text) const {
        Coefficient read{key, of_fields(key, text)};
        for (int i = 0; i < std::ssize(fields_); ++i) {
            if (!read.formula.uses(i)) continue;
            throw KeyError(key, fmt::format("depends on {}, which is not supported. Use numbers, parameters "
                                            "and the time only",
                                            fields_[i]));
        }
        return read;
    }

    /// So that a fault is reported where it stands, whether the definition is used or not.
    void check(const Definition& definition) const {
        Vocabulary anything{coordinate_names, true};
        anything.names.insert(anything.names.end(), fields_.begin(), fields_.end());
        read(definition_key(definition), definition.formula, anything);
    }

private:
    Formula read(const std::string& key, const std::string& text, Vocabulary vocabulary) const {
        std::vector<std::string>& names = vocabulary.names;
        for (const Parameter& parameter : scenario_.parameters) names.push_back(parameter.name);
        names.emplace_back();  // The log floor has no name.
        // A field or a parameter named t hides the time.
        names.emplace_back(std::ranges::count(names, "t") > 0 ? "" : "t");
        for (const Definition& definition : scenario_.definitions)
            vocabulary.definitions.emplace(definition.name, definition.formula);
        try {
            return parse_formula(text, vocabulary);
        } catch (const InputError& error) {
            throw KeyError(key, error.what());
        }
    }

    const Scenario& scenario_;
    std::vector<std::string> fields_;
};

FieldModel read_field(const Reader& reader, const Field& field, const Formula& f, int index, int count) {
    const auto coefficient = [&](const char* name, const std::string& text) {
        return reader.coefficient(field_key(field, name), text);
    };
    const Formula mobility = reader.of_fields(field_key(field, "mobility"), field.mobility);
    const bool varies = mobility.uses_any(count);
    const Formula derivative = f.derivative(index);
    return {.derivative = derivative,
            .curvature = derivative.derivative(index),
            .initial = reader.of_place(field_key(field, "initial"),
                                       field.initial.file.empty() ? field.initial.formula : "0", true),
            .varying_mobility = varies ? std::optional(mobility) : std::nullopt,
            .kappa = coefficient("kappa", field.kappa),
            .mobility = coefficient("mobility", varies ? "1" : field.mobility),
            .order = coefficient("order", field.order),
            .kT = coefficient("kT", field.kT),
            .long_range = coefficient("long_range", field.long_range),
            .misfit = coefficient("misfit", field.misfit)};
}

void work_out(Coefficient& coefficient, std::span<const double> symbols, double least = -INFINITY,
              double most = INFINITY) {
    const double value = coefficient.formula(symbols);
    if (!std::isfinite(value) || value < least || value > most) {
        const double time = symbols.back();
        throw KeyError(coefficient.key, fmt::format("comes to {}{}, but must be {}", value,
                                                    time > 0 ? fmt::format(" at t = {:g}", time) : "",
                                                    std::isinf(least)  ? "a finite number"
                                                    : std::isinf(most) ? "0 or more"
                                                                       : fmt::format("from 0 to {}", most)));
    }
    coefficient.value = value;
}

}  // namespace

Model::Model(const Scenario& scenario) {
    const Reader reader(scenario);
    const int count = static_cast<int>(scenario.fields.size());
    for (const Definition& definition : scenario.definitions) reader.check(definition);
    for (const Parameter& parameter : scenario.parameters) {
        if (!parameter.schedule.empty()) {
            schedules_.emplace_back(parameters.size(),
                                    reader.coefficient(parameter_key(parameter), parameter.schedule));
        }
        parameters.push_back(parameter.value);
    }
    const int floor_symbol = count + static_cast<int>(parameters.size());
    parameters.insert(parameters.end(), {scenario.log_floor.value_or(default_log_floor), 0});
    for (const auto& [place, schedule] : schedules_) {
        for (const auto& [other, ignored] : schedules_) {
            if (other < place || !schedule.formula.uses(count + other)) continue;
            throw KeyError(schedule.key,
                           fmt::format("uses {}, which is a formula too and must stand above it",
                                       scenario.parameters[other].name));
        }
    }

    const Formula typed = reader.of_fields("model.free_energy", scenario.free_energy);
    least_log_argument = typed.least_log_argument(count);
    f = least_log_argument ? typed.with_extended_logs(count, floor_symbol) : typed;
    for (int i = 0; i < count; ++i) fields.push_back(read_field(reader, scenario.fields[i], f, i, count));
    const auto elastic = [&](const char* key, const std::string& text) {
        return reader.coefficient(key, text.empty() ? "0" : text);
    };
    stiffness = {elastic("elasticity.c11", scenario.elasticity.c11),
                 elastic("elasticity.c12", scenario.elasticity.c12),
                 elastic("elasticity.c44", scenario.elasticity.c44)};
    if (!scenario.mask.formula.empty()) mask = reader.of_place("grid.mask", scenario.mask.formula, true);

    driven_ = follows_time(f, count);
    for (const Coefficient& constant : stiffness) driven_ |= follows_time(constant.formula, count);
    for (const FieldModel& field : fields) {
        for (const Coefficient* each :
             {&field.kappa, &field.mobility, &field.kT, &field.long_range, &field.misfit})
            driven_ |= follows_time(each->formula, count);
        driven_ |= field.varying_mobility && follows_time(*field.varying_mobility, count);
    }
    set_time(0);
}

std::vector<double> Model::parameters_at(double time) const {
    std::vector<double> symbols(fields.size());
    symbols.insert(symbols.end(), parameters.begin(), parameters.end());
    symbols.back() = time;
    for (const auto& [place, schedule] : schedules_)
        symbols[fields.size() + place] = schedule.formula(symbols);
    return {symbols.begin() + field_count(), symbols.end()};
}

void Model::set_time(double time) {
    std::vector<double> symbols = parameters_at(time);
    symbols.insert(symbols.begin(), fields.size(), 0);
    for (auto& [place, schedule] : schedules_) work_out(schedule, symbols);
    for (Coefficient& constant : stiffness) work_out(constant, symbols);
    for (FieldModel& field : fields) {
        for (Coefficient* each : {&field.kappa, &field.mobility, &field.kT, &field.long_range})
            work_out(*each, symbols, 0);
        work_out(field.order, symbols, 0, 1);
        work_out(field.misfit, symbols);
        if (!field.misfit.is_absent()) check_stiffness();
    }
    parameters.assign(symbols.begin() + field_count(), symbols.end());
}

void Model::check_stiffness() const {
    const auto& [c11, c12, c44] = stiffness;
    const Coefficient* unstable = c11.value <= std::max({0.0, c12.value, -2 * c12.value}) ? &c11
                                  : c44.value <= 0                                        ? &c44
                                                                                          : nullptr;
    if (unstable == nullptr) return;
    throw KeyError(
        unstable->key,
        fmt::format("a misfit needs a stable lattice, with c11 > c12, c11 + 2 c12 > 0 and c44 > 0, "
                    "but c11, c12 and c44 are {:g}, {:g} and {:g}",
                    c11.value, c12.value, c44.value));
}

bool Model::follows_time(const Formula& formula, int first_parameter) const {
    std::vector<int> moving{static_cast<int>(parameters.size()) - 1};
    const auto moves = [&](const Formula& user, int first) {
        return std::ranges::any_of(moving, [&](int place) { return user.uses(first + place); });
    };
    for (const auto& [place, schedule] : schedules_) {
        if (moves(schedule.formula, field_count())) moving.push_back(place);
    }
    return moves(formula, first_parameter);
}

bool Model::has_noise(const FieldModel& field) const {
    return field.kT.value > 0 || follows_time(field.kT.formula, field_count());
}

bool Model::is_noisy() const {
    return std::ranges::any_of(fields, [&](const FieldModel& field) { return has_noise(field); });
}

bool Model::has_varying_mobility() const {
    return std::ranges::any_of(fields,
                               [](const FieldModel& field) { return field.varying_mobility.has_value(); });
}

double Model::at(const Formula& formula, std::span<const double> u) const {
    thread_local std::vector<double> symbols;
    symbols.assign(u.begin(), u.end());
    symbols.insert(symbols.end(), parameters.begin(), parameters.end());
    return formula(symbols);
}

double Model::least_strain_cost(const FieldModel& field, int axes) const {
    if (field.misfit.value == 0) return 0;
    const auto& [c11, c12, c44] = stiffness;
    const double bulk = c11.value + 2 * c12.value;
    // Along these directions, B of kernels/solver/terms.cl needs only the modulus of a longitudinal wave.
    const double modulus = std::min(c11.value, (c11.value + (axes - 1) * (c12.value + 2 * c44.value)) / axes);
    return std::pow(field.misfit.value, 2) * bulk * (3 - bulk / modulus);
}

double Model::mean_shift_per_unit(int field, int parameter) const {
    const Formula derivative = fields[field].initial.derivative(coordinates + parameter);
    return derivative.is_constant() ? derivative({}) : 0;
}

bool start_differs(const Scenario& before, const Scenario& after) {
    if (before == after) return false;
    if (before.seed != after.seed || before.field_names() != after.field_names()) return true;
    const Model earlier(before);
    const Model model(after);
    const int shared = static_cast<int>(std::min(before.parameters.size(), after.parameters.size()));
    for (int field = 0; field < model.field_count(); ++field) {
        const Source& source = after.fields[field].initial;
        const Source& former = before.fields[field].initial;
        if (source != former && !(source.file.empty() && former.file.empty())) return true;
        const std::vector<Node>& nodes = model.fields[field].initial.nodes();
        // A new parameter renumbers the symbols after it.
        const auto alike = [&](const Node& a, const Node& b) {
            const int renumbered = Model::coordinates + shared;
            return a.op == b.op && a.value == b.value &&
                   std::min(a.symbol, renumbered) == std::min(b.symbol, renumbered);
        };
        if (!std::ranges::equal(nodes, earlier.fields[field].initial.nodes(), alike)) return true;
        for (int i = 0; i < shared; ++i) {
            if (earlier.parameters[i] != model.parameters[i] &&
                model.fields[field].initial.uses(Model::coordinates + i) &&
                model.mean_shift_per_unit(field, i) == 0) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace spinodal

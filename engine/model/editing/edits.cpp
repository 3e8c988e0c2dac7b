#include "engine/model/editing/edits.hpp"

#include <cmath>
#include <utility>

#include "engine/model/formula/parser.hpp"
#include "engine/model/reading/completion.hpp"
#include "engine/model/reading/default_kappa.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/reading/subjects.hpp"
#include "engine/model/scenario/keys.hpp"

namespace spinodal {
namespace {

/// Where axes were added or removed, the box follows: a new axis gets the spacing of x.
void fit_box_to_axes(Scenario& scenario, const Scenario& before) {
    const std::size_t axes = scenario.size.size();
    if (axes == before.size.size()) return;
    scenario.length.resize(axes);
    scenario.origin.resize(axes);
    if (scenario.boundary.size() > 1) scenario.boundary.resize(axes, "periodic");
    for (std::size_t axis = before.size.size(); axis < axes; ++axis) {
        scenario.length[axis] = scenario.length[0] * static_cast<double>(scenario.size[axis]) /
                                static_cast<double>(scenario.size[0]);
    }
    for (auto& probe : scenario.probes) probe.resize(axes);
}

/// A rate or a solve is the whole equation, so the keys of a gradient flow go.
void follow_kind(Field& field, const Field& before) {
    if (!field.solve.empty() && before.solve.empty()) {
        field.rate.clear();
        field.update.clear();
    }
    if (field.solve.empty() && !before.solve.empty() && !field.initial.is_set()) field.initial = {"0"};
    if (field.is_gradient_flow() == before.is_gradient_flow()) return;
    const Field blank;
    std::tie(field.mobility, field.source, field.order, field.kT) =
        std::tie(blank.mobility, blank.source, blank.order, blank.kT);
}

/// A κ that was the default stays the default, when the kind of its field or the energy changes. A new rate
/// that still uses the potential keeps it.
void follow_default_kappa(Scenario& scenario, const Scenario& before) {
    const auto keeps_kind = [](const Field& a, const Field& b) {
        return a.is_gradient_flow() == b.is_gradient_flow();
    };
    if (scenario.fields.size() != before.fields.size() ||
        (scenario.free_energy == before.free_energy && scenario.definitions == before.definitions &&
         std::ranges::equal(scenario.fields, before.fields, keeps_kind)))
        return;
    const std::vector<std::string> former = default_kappas(before);
    for (std::size_t i = 0; i < former.size(); ++i) {
        Field& field = scenario.fields[i];
        if (field.kappa == former[i] && !mentions(field.rate, "mu")) field.kappa.clear();
    }
}

void set_one(Scenario& scenario, const std::string& key, const std::string& text) {
    const Scenario before = scenario;
    const auto is_emptied = [&](const Parameter& parameter) {
        if (parameter_key(parameter) != key || !text.empty()) return false;
        if (is_mentioned(before, parameter.name))
            throw KeyError(key, "a formula uses it, so it needs a value");
        return true;
    };
    if (std::erase_if(scenario.parameters, is_emptied) > 0) return;
    set_key(scenario, key, text);
    for (std::size_t i = 0; i < scenario.fields.size(); ++i) {
        Field& field = scenario.fields[i];
        if (i < before.fields.size()) {
            follow_kind(field, before.fields[i]);
        } else if (scenario.free_energy.empty() && field.is_gradient_flow()) {
            field.rate = "0";
        }
    }
    follow_default_kappa(scenario, before);
    fit_box_to_axes(scenario, before);
    for (Field& field : scenario.fields) {
        for (std::size_t wall = 0; wall < field.walls.size() && key.starts_with("grid."); ++wall) {
            if (!scenario.touches(wall)) field.walls.at(wall) = {};
        }
    }
    if (Formulas& walls = scenario.flow.walls; key.starts_with("grid.") && !walls.is_single()) {
        std::erase_if(walls.table, [&](const Definition& entry) {
            return !scenario.touches(std::ranges::find(Wall::names, entry.name) - Wall::names.begin());
        });
        if (walls.is_single()) walls = Flow().walls;
    }
    if (key == "fft.backend" && scenario.backend != before.backend) scenario.tuning.clear();
}

/// Completes it. What its views showed may be gone.
Scenario completed(Scenario scenario) {
    if (std::ranges::count(scenario.field_names(), scenario.shown_field) == 0) scenario.shown_field.clear();
    auto views = std::tuple(std::exchange(scenario.show, Scenario().show), std::exchange(scenario.beside, {}),
                            std::exchange(scenario.vectors, {}));
    complete(scenario);
    std::tie(scenario.show, scenario.beside, scenario.vectors) = std::move(views);
    drop_lost_views(scenario);
    return scenario;
}

void remove_term(Scenario& scenario, const std::string& path) {
    const auto is_field = [&](const Field& field) { return "fields." + field.name == path; };
    if (std::erase_if(scenario.fields, is_field) > 0) return;
    const std::string name = path.substr(path.rfind('.') + 1);
    const bool of_field = path.starts_with("fields.");
    const bool is_constant = path.starts_with("elasticity.c");
    set_one(scenario, path,
            of_field && name == "order"                                              ? "1"
            : of_field && (name == "kT" || name == "long_range" || name == "misfit") ? "0"
                                                                                     : "");
    const auto misfits = [](const Field& field) { return field.misfit != Field().misfit; };
    if (is_constant || (of_field && name == "misfit" && std::ranges::none_of(scenario.fields, misfits))) {
        scenario.elasticity = {};
        for (Field& field : scenario.fields) field.misfit = Field().misfit;
    }
    if (path == "flow.density") scenario.flow.initial.clear();
    if (path != "model.free_energy") return;
    for (Field& field : scenario.fields) {
        if (!field.is_gradient_flow()) field.kappa.clear();
    }
}

}  // namespace

Scenario edited(const Scenario& scenario, const Edits& edits) {
    Scenario result = scenario;
    for (const auto& [key, text] : edits) set_one(result, key, text);
    if (std::ranges::all_of(edits, [](const auto& edit) { return edit.first.starts_with("view."); })) {
        complete(result);
        return result;
    }
    return completed(std::move(result));
}

Scenario without(const Scenario& scenario, const std::string& path) {
    Scenario result = scenario;
    remove_term(result, path);
    std::erase_if(result.parameters, [&, rest = result](const Parameter& parameter) {
        return is_mentioned(scenario, parameter.name) && !is_mentioned(rest, parameter.name);
    });
    return completed(std::move(result));
}

std::pair<double, double> slider_ends(const Parameter& parameter) {
    const double value = parameter.value;
    const double reach = value == 0 ? 1 : std::abs(value);
    const double low = std::min(value, parameter.min.value_or(value - reach));
    const double high = std::max(value, parameter.max.value_or(value + reach));
    return {low, high > low ? high : value + reach};
}

}  // namespace spinodal

#include "engine/model/reading/subjects.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/model/formula/parser.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/support/text/spelling.hpp"

namespace spinodal {
namespace {

using Texts = std::vector<std::string>;

void add_if_new(Texts& texts, const std::string& text) {
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
}

Texts standard_views(const Scenario& scenario) {
    return scenario.free_energy.empty() ? Texts{"field", "composite"}
                                        : Texts{"field", "potential", "composite"};
}

/// The scenario's outputs with those too; nothing where one has no value at each point, as noise() has not.
std::optional<std::vector<Observable>> outputs_with(Scenario scenario, const Texts& formulas) {
    for (const std::string& formula : formulas) add_if_new(scenario.output_fields, formula);
    try {
        return scenario.has_outputs() ? equations_of(scenario).outputs : std::vector<Observable>();
    } catch (const KeyError&) {
        return std::nullopt;
    }
}

/// The definition that is shown by that name, whole or as a component.
Texts definition_behind(const Scenario& scenario, const std::string& name) {
    const std::string stem = name.substr(0, name.find('.'));
    const bool is_defined = std::ranges::count(scenario.definitions, stem, &Definition::name) > 0 &&
                            std::ranges::count(standard_views(scenario), name) == 0;
    return is_defined ? Texts{stem} : Texts{};
}

bool can_show(const Scenario& scenario, const std::string& name) {
    if (std::ranges::count(standard_views(scenario), name) > 0) return true;
    const auto outputs = outputs_with(scenario, definition_behind(scenario, name));
    return outputs && (std::ranges::count(*outputs, name, &Observable::name) > 0 ||
                       std::ranges::count(scenario.measures, name, &Definition::name) > 0);
}

bool can_show_beside(const Scenario& scenario, const std::string& name) {
    return std::ranges::count(scenario.field_names(), name) > 0 || can_show(scenario, name);
}

bool is_velocity(const Scenario& scenario, const std::string& vector) {
    return scenario.flow.is_set() && vector == "v";
}

void check_vectors(Scenario scenario) {
    if (scenario.vectors.empty()) return;
    if (scenario.size.size() < 2) throw KeyError("view.vectors", "needs a grid of two or three axes");
    if (is_velocity(scenario, scenario.vectors)) return;
    scenario.output_fields = {scenario.vectors};
    try {
        if (node_named(equations_of(scenario), component_name(scenario, scenario.vectors, 0)) < 0)
            throw KeyError("", number_for_vector);
    } catch (const KeyError& error) {
        throw KeyError("view.vectors", error.problem());
    }
}

void check_drawing(const char* key, const Drawing& drawing) {
    const auto require = [&](bool holds, const std::string& problem) {
        if (!holds) throw KeyError(key, fmt::format("in the entry for \"{}\", {}", drawing.show, problem));
    };
    for (const auto& [name, ends] : {std::pair("range", drawing.range), {"x", drawing.x}, {"y", drawing.y}}) {
        require(ends.empty() || (ends.size() == 2 && ends[0] < ends[1] && std::isfinite(ends[1] - ends[0])),
                name + std::string(" needs a low and a high end, such as [0, 1]"));
    }
    require(drawing.times.size() <= 24 && std::ranges::is_sorted(drawing.times),
            "times takes up to 24 numbers, in rising order");
    require(drawing.through.empty() || drawing.through.size() == 3, "through needs three numbers");
    const std::vector<double>& camera = drawing.camera;
    require(camera.empty() || ((camera.size() == 2 || camera.size() == 3) && std::abs(camera[1]) <= 90),
            "camera needs an azimuth, an elevation from -90 to 90, and perhaps a zoom");
}

bool is_parameter(const Scenario& scenario, const std::string& name) {
    return std::ranges::count(scenario.parameters, name, &Parameter::name) > 0;
}

void check_drawings(const Scenario& scenario) {
    for (const Drawing& look : scenario.looks) check_drawing("view.looks", look);
    for (const Drawing& panel : scenario.figure.panels) check_drawing("figure.panels", panel);
    if (const std::optional<double> columns = scenario.figure.columns;
        columns && *columns != std::round(*columns))
        throw KeyError("figure.columns", "must be a whole number");
    for (const char axis : {'x', 'y', 'z'}) {
        if (std::ranges::count(scenario.mirror, axis, [](const std::string& wall) { return wall[0]; }) > 1)
            throw KeyError("view.mirror", "takes one wall of each axis at most");
    }
}

}  // namespace

Views views_of(const Scenario& scenario) {
    constexpr std::size_t most_read_singly = 100;
    Texts names;
    for (const Definition& definition : scenario.definitions) {
        if (definition.arguments().empty()) names.push_back(definition.name);
    }
    auto outputs = outputs_with(scenario, names);
    if (!outputs) {
        names.resize(std::min(names.size(), most_read_singly));
        std::erase_if(names, [&](const std::string& name) { return !outputs_with(scenario, {name}); });
        outputs = outputs_with(scenario, names);
    }
    Views views{standard_views(scenario), scenario.flow.is_set() ? Texts{"v"} : Texts{}};
    for (const Observable& output : outputs.value_or(std::vector<Observable>())) {
        add_if_new(views.quantities, output.name);
        const std::string stem = output.name.substr(0, output.name.rfind('.'));
        if (output.name == stem + ".y" &&
            std::ranges::count(names, stem) + std::ranges::count(scenario.output_fields, stem) > 0)
            add_if_new(views.vectors, stem);
    }
    for (const Definition& measure : scenario.measures) add_if_new(views.quantities, measure.name);
    for (const RunField& field : scenario.run_fields()) {
        if (field.axis < 0 && field.number <= 1) add_if_new(views.vectors, "grad(" + field.name + ')');
    }
    if (scenario.size.size() < 2) views.vectors.clear();
    return views;
}

Scenario with_shown_outputs(Scenario scenario) {
    Texts shown = scenario.beside;
    shown.push_back(scenario.show);
    for (const std::string& name : shown) {
        for (const std::string& definition : definition_behind(scenario, name))
            add_if_new(scenario.output_fields, definition);
    }
    if (!scenario.vectors.empty() && !is_velocity(scenario, scenario.vectors))
        add_if_new(scenario.output_fields, scenario.vectors);
    return scenario;
}

int node_named(const EquationSystem& system, const std::string& name) {
    for (const auto* list : {&system.outputs, &system.measures}) {
        if (const auto found = std::ranges::find(*list, name, &Observable::name); found != list->end())
            return found->node;
    }
    return -1;
}

std::string component_name(const Scenario& scenario, const std::string& vector, int axis) {
    return vector + (is_velocity(scenario, vector) ? "" : ".") + "xyz"[axis];
}

void check_views(const Scenario& scenario) {
    const auto refuse = [&](const char* key, const std::string& name, Texts choices) {
        std::ranges::copy(views_of(scenario).quantities, std::back_inserter(choices));
        throw KeyError(key, name == "potential" ? "there is no potential without model.free_energy"
                                                : fmt::format("\"{}\" is not a choice. Choose from: {}", name,
                                                              listed(choices)));
    };
    if (!can_show(scenario, scenario.show)) refuse("view.show", scenario.show, {});
    if (scenario.beside.size() > Scenario::most_beside)
        throw KeyError("view.beside", fmt::format("takes at most {} names", Scenario::most_beside));
    for (const std::string& name : scenario.beside) {
        if (!can_show_beside(scenario, name)) refuse("view.beside", name, scenario.field_names());
    }
    if (scenario.contours && *scenario.contours != std::round(*scenario.contours))
        throw KeyError("view.contours", "must be a whole number");
    check_vectors(scenario);
    check_drawings(scenario);
    for (const std::string& name : scenario.presented_sliders) {
        if (!is_parameter(scenario, name))
            throw KeyError("presentation.sliders", fmt::format("there is no parameter \"{}\"", name));
    }
}

void drop_lost_views(Scenario& scenario) {
    std::erase_if(scenario.presented_sliders,
                  [&](const std::string& name) { return !is_parameter(scenario, name); });
    if (!can_show(scenario, scenario.show)) scenario.show = Scenario().show;
    std::erase_if(scenario.beside,
                  [whole = scenario](const std::string& name) { return !can_show_beside(whole, name); });
    try {
        check_vectors(scenario);
    } catch (const KeyError&) {
        scenario.vectors.clear();
    }
}

}  // namespace spinodal

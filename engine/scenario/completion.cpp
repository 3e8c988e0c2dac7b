#include "engine/scenario/completion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/equations/equation_system.hpp"
#include "engine/formula/parser.hpp"
#include "engine/scenario/keys.hpp"
#include "engine/text/pattern.hpp"
#include "engine/text/spelling.hpp"
#include "engine/text/unicode.hpp"

namespace spinodal {
namespace {

constexpr std::string_view axis_names = "xyz";

void require(bool holds, const std::string& key, const std::string& problem) {
    if (!holds) throw KeyError(key, problem);
}

void load_files(Scenario& scenario) {
    for (const auto& [key, source] : file_sources(scenario)) {
        source->file = std::filesystem::absolute(source->file).lexically_normal();
        require(is_utf8(source->file), key,
                source->file +
                    " is not a name in UTF-8, so it could not be saved. Rename the file or its folder");
        try {
            if (!source->contents.bytes) source->contents = Contents::of(source->file);
        } catch (const InputError& error) {
            throw KeyError(key, error.what());
        }
        if (!scenario.size.empty()) continue;
        const Raster raster = values_of(key, *source);
        scenario.size.assign(raster.size.begin(), raster.size.begin() + raster.axes);
    }
}

void complete_grid(Scenario& scenario) {
    const std::size_t axes = scenario.size.size();
    require(axes > 0, "grid.size", "is missing. Give the points per axis, such as size = [256, 256]");
    require(axes <= 3, "grid.size", fmt::format("has {} axes; a grid has one, two or three", axes));
    if (scenario.length.empty()) scenario.length.assign(scenario.size.begin(), scenario.size.end());
    if (scenario.origin.empty()) scenario.origin.assign(axes, 0);
    const std::string per_axis = fmt::format("needs one number per axis, and grid.size has {}", axes);
    require(scenario.length.size() == axes, "grid.length", per_axis);
    require(scenario.origin.size() == axes, "grid.origin", per_axis);

    std::vector<std::string>& boundary = scenario.boundary;
    if (boundary.empty()) boundary = {"periodic"};
    if (std::ranges::count(boundary, boundary.front()) == std::ssize(boundary)) boundary.resize(1);
    require(boundary.size() == 1 || boundary.size() == axes, "grid.boundary",
            fmt::format("needs one choice for all axes or one for each, and grid.size has {}", axes));

    for (const auto& probe : scenario.probes) {
        require(probe.size() == axes, "output.probes", "each point " + per_axis);
        for (std::size_t axis = 0; axis < axes; ++axis) {
            const double low = scenario.origin[axis];
            const double high = low + scenario.length[axis];
            require(probe[axis] >= low && probe[axis] <= high, "output.probes",
                    fmt::format("{} = {} lies outside the box, which spans {} to {}", axis_names[axis],
                                probe[axis], low, high));
        }
    }
}

void check_names(const Scenario& scenario) {
    std::map<std::string, std::string> owners;
    const auto claim = [&](const std::string& key, const std::string& name, const char* owner) {
        require(
            is_formula_name(name), key,
            "formulas cannot use this name. Use letters, digits and _, start with a letter, and avoid pi");
        const auto [earlier, is_new] = owners.emplace(name, owner);
        require(is_new, key, earlier->second + " has this name; rename one of them");
    };
    for (const Field& field : scenario.fields) claim("fields." + field.name, field.name, "a field");
    for (std::size_t axis = 0; axis < scenario.size.size(); ++axis)
        owners.emplace(axis_names.substr(axis, 1), "a coordinate");
    for (const Parameter& parameter : scenario.parameters)
        claim(parameter_key(parameter), parameter.name, "a parameter");
    for (const Definition& definition : scenario.definitions)
        claim(definition_key(definition), definition.name, "a definition");
}

void check_mobility(const Scenario& scenario, const Field& field) {
    const std::string key = field_key(field, "mobility");
    require(field.mobility.axes.empty() || field.mobility.axes.size() == scenario.size.size(), key,
            fmt::format("as a list it needs one entry per axis, and grid.size has {}", scenario.size.size()));
    const std::vector<std::string> names = scenario.field_names();
    for (const Definition& entry : field.mobility.row) {
        require(std::ranges::count(names, entry.name) > 0, key,
                fmt::format("there is no field '{}'. Choose from: {}", entry.name, listed(names)));
    }
}

void complete_fields(Scenario& scenario) {
    require(!scenario.fields.empty(), "fields",
            "there is none. Add a table such as [fields.c] with initial = \"0.05 * noise()\"");
    require(scenario.fields.size() <= Scenario::most_fields, "fields." + scenario.fields.back().name,
            fmt::format("a scenario has at most {} fields", Scenario::most_fields));
    for (Field& field : scenario.fields) {
        require(!scenario.free_energy.empty() || !field.rate.empty(), "model.free_energy",
                fmt::format("is missing. Give a formula, such as free_energy = \"(c^2 - 1)^2 / 4\", or give "
                            "{} a rate of its own",
                            field.name));
        if (field.kappa.empty()) field.kappa = field.default_kappa();
        check_mobility(scenario, field);
        require(field.initial.is_set(), field_key(field, "initial"),
                "is missing. Give a formula, such as initial = \"0.05 * noise()\"");
    }
    const std::vector<std::string> names = scenario.field_names();
    require(scenario.shown_field.empty() || std::ranges::count(names, scenario.shown_field) > 0, "view.field",
            fmt::format("there is no field '{}'. Choose from: {}", scenario.shown_field, listed(names)));
}

void check_parameters(const Scenario& scenario) {
    for (const Parameter& parameter : scenario.parameters) {
        require(!parameter.min || !parameter.max || *parameter.min < *parameter.max, parameter_key(parameter),
                "min must be less than max");
    }
}

/// Their names head columns of energy.csv.
void check_measures(const Scenario& scenario) {
    static const Pattern taken(
        "^(time|free_energy|step|dt|(newton|cg)_iterations|energy_length|changes|seeds?|(length|time|energy)_"
        "unit)$");
    static const Pattern of_field(R"(^(?:mean|min|max|length|correlation_length|probe\d+)_(.+)$)");
    for (const Definition& measure : scenario.measures) {
        require(is_formula_name(measure.name), measure_key(measure),
                "is no fit name. Use letters, digits and _, and start with a letter");
        require(!taken.is_in(measure.name) &&
                    std::ranges::count(scenario.fields, of_field.group_in(measure.name), &Field::name) == 0,
                measure_key(measure), "energy.csv has a column of this name already. Choose another");
    }
}

void check_outputs(const Scenario& scenario, const EquationSystem& system) {
    std::set<std::string> stems;
    for (const Field& field : scenario.fields) stems.insert(lower_case(field.name));
    for (const Observable& output : system.outputs) {
        require(stems.insert(lower_case(file_stem(output.name))).second, "output.fields",
                fmt::format("{} would overwrite another's file, {}.npy. Give it a name under [definitions]",
                            output.name, file_stem(output.name)));
    }
    const std::vector<std::string> views = views_of(scenario);
    require(std::ranges::count(views, scenario.show) > 0, "view.show",
            scenario.show == "potential"
                ? "there is no potential without model.free_energy"
                : fmt::format("\"{}\" is not a choice. Choose from: {}", scenario.show, listed(views)));
}

}  // namespace

std::string file_stem(const std::string& quantity) {
    if (is_formula_name(quantity)) return quantity;
    static const Pattern blank(R"(\s)");
    static const Pattern unfit(R"(^[-+=.]|[^\w().+^=\x80-\xff-])");
    return first_characters(unfit.replace(blank.replace(quantity, ""), "_"), 60);
}

std::vector<std::string> views_of(const Scenario& scenario) {
    std::vector<std::string> views{"field", "potential", "composite"};
    if (scenario.free_energy.empty()) std::erase(views, "potential");
    if (scenario.output_fields.empty()) return views;
    const EquationSystem system(scenario);
    std::ranges::transform(system.outputs, std::back_inserter(views), &Observable::name);
    return views;
}

void complete(Scenario& scenario) {
    load_files(scenario);
    complete_grid(scenario);
    complete_fields(scenario);
    check_names(scenario);
    check_parameters(scenario);
    require(scenario.fit.empty() || (scenario.fit.size() == 2 && scenario.fit[0] < scenario.fit[1]),
            "analysis.fit", "needs the first and the last time of the fit, such as [200, 2000]");
    auto& times = scenario.output_times;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    check_measures(scenario);
    check_outputs(scenario, EquationSystem(scenario));
}

}  // namespace spinodal

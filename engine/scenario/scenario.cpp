#include "engine/scenario/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/formula/parser.hpp"
#include "engine/scenario/combinations.hpp"
#include "engine/scenario/keys.hpp"
#include "engine/scenario/model.hpp"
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

void check_fields(const Scenario& scenario) {
    require(!scenario.free_energy.empty(), "model.free_energy",
            "is missing. Give a formula, such as free_energy = \"(c^2 - 1)^2 / 4\"");
    require(!scenario.fields.empty(), "fields",
            "there is none. Add a table such as [fields.c] with initial = \"0.05 * noise()\"");
    require(scenario.fields.size() <= Scenario::most_fields, "fields." + scenario.fields.back().name,
            fmt::format("a scenario has at most {} fields", Scenario::most_fields));
    for (const Field& field : scenario.fields) {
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

}  // namespace

std::vector<std::pair<std::string, std::string>> Units::named() const {
    std::vector<std::pair<std::string, std::string>> all{
        {"length", length}, {"time", time}, {"energy", energy}};
    std::erase_if(all, [](const auto& unit) { return unit.second.empty(); });
    return all;
}

std::vector<std::string> Scenario::field_names() const {
    std::vector<std::string> names;
    std::ranges::transform(fields, std::back_inserter(names), &Field::name);
    return names;
}

std::size_t Scenario::shown_index() const {
    return shown_field.empty() ? 0 : std::ranges::find(fields, shown_field, &Field::name) - fields.begin();
}

std::vector<std::pair<std::string, Source*>> file_sources(Scenario& scenario) {
    std::vector<std::pair<std::string, Source*>> sources;
    for (Field& field : scenario.fields) sources.emplace_back(field_key(field, "initial"), &field.initial);
    sources.emplace_back("grid.mask", &scenario.mask);
    std::erase_if(sources, [](const auto& entry) { return entry.second->file.empty(); });
    return sources;
}

Raster values_of(const std::string& key, const Source& source) {
    try {
        // A field takes its namesake from a file that holds several.
        constexpr std::size_t first = std::string_view("fields.").size();
        return source.values(key.starts_with("fields.") ? key.substr(first, key.rfind('.') - first) : "");
    } catch (const OpenChoice& choice) {
        throw KeyError(key,
                       fmt::format("{}. Choose beside the file's name, as in {{ file = …, {} = \"{}\" }}",
                                   choice.what(), choice.key(), choice.options.front()));
    } catch (const InputError& error) {
        throw KeyError(key, error.what());
    }
}

void complete(Scenario& scenario) {
    load_files(scenario);
    complete_grid(scenario);
    check_fields(scenario);
    check_names(scenario);
    check_parameters(scenario);
    require(scenario.fit.empty() || (scenario.fit.size() == 2 && scenario.fit[0] < scenario.fit[1]),
            "analysis.fit", "needs the first and the last time of the fit, such as [200, 2000]");
    auto& times = scenario.output_times;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    refuse_unsupported(scenario, Model(scenario));
}

}  // namespace spinodal

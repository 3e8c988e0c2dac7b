#include "engine/scenario/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/scenario/keys.hpp"

namespace spinodal {

std::vector<std::string> Mobility::formulas() const {
    std::vector<std::string> all = axes;
    std::ranges::transform(row, std::back_inserter(all), &Definition::formula);
    return all.empty() ? std::vector{formula} : all;
}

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

Grid grid_of(const Scenario& scenario) {
    Grid grid;
    grid.axes = static_cast<int>(scenario.size.size());
    std::ranges::copy(scenario.size, grid.size.begin());
    std::ranges::copy(scenario.length, grid.length.begin());
    std::ranges::copy(scenario.origin, grid.origin.begin());
    for (int axis = 0; axis < grid.axes; ++axis) grid.wall.at(axis) = scenario.has_wall(axis);
    return grid;
}

}  // namespace spinodal

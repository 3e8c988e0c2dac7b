#include "engine/model/scenario/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/model/formula/syntax.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {

std::vector<std::string> Formulas::all() const {
    std::vector<std::string> texts = list;
    std::ranges::transform(table, std::back_inserter(texts), &Definition::formula);
    return texts.empty() ? std::vector{formula} : texts;
}

std::string Definition::stem() const {
    return std::string(trimmed(name.substr(0, name.find('('))));
}

std::vector<std::string> Definition::arguments() const {
    std::vector<std::string> names;
    if (const std::optional<Syntax> head = name.ends_with(')') ? syntax_of(name) : std::nullopt;
        head && head->kind == Syntax::Kind::call) {
        for (const Syntax& part : head->parts)
            names.push_back(part.kind == Syntax::Kind::name ? part.text : "");
    }
    return names;
}

bool Flow::has_inertia() const {
    return density.find_first_not_of("0. ") != std::string::npos;
}

std::string Flow::wall(std::size_t number) const {
    const auto own = std::ranges::find(walls.table, Wall::names.at(number), &Definition::name);
    return own != walls.table.end() ? own->formula : walls.is_single() ? walls.formula : "no-slip";
}

std::vector<std::pair<std::string, std::string>> Units::named() const {
    std::vector<std::pair<std::string, std::string>> all{
        {"length", length}, {"time", time}, {"energy", energy}};
    std::erase_if(all, [](const auto& unit) { return unit.second.empty(); });
    return all;
}

std::vector<RunField> Scenario::run_fields() const {
    std::vector<RunField> all;
    for (const Field& field : fields) {
        if (!field.count) all.push_back({field.name, &field});
        for (int number = 1; field.count && number <= field.stored(); ++number) {
            RunField& member = all.emplace_back(
                RunField{field.name + (field.is_sparse() ? "_" : "") + std::to_string(number), &field, &field,
                         number});
            const auto own = std::ranges::find(fields, member.name, &Field::name);
            if (own != fields.end() && !own->count && !field.is_sparse()) member.table = &*own;
        }
    }
    for (const RunField& member : std::vector(all)) {
        if (member.family == nullptr || member.family == member.table) continue;
        std::erase_if(all, [&](const RunField& other) {
            return other.family == nullptr && other.table == member.table;
        });
    }
    static const Field velocity{.name = "v", .rate = "0", .kappa = "0", .initial = {"0"}};
    const bool holds_velocity = flow.is_set() && (flow.has_inertia() || fields.empty());
    for (int axis = 0; holds_velocity && axis < std::min<int>(3, static_cast<int>(size.size())); ++axis)
        all.push_back({.name = {'v', "xyz"[axis]}, .table = &velocity, .axis = axis});
    return all;
}

std::vector<std::string> Scenario::field_names() const {
    std::vector<std::string> names;
    std::ranges::transform(run_fields(), std::back_inserter(names), &RunField::name);
    return names;
}

const Field* Scenario::sparse_family() const {
    const auto found = std::ranges::find_if(fields, &Field::is_sparse);
    return found == fields.end() ? nullptr : &*found;
}

bool carries_over(const Scenario& before, const Scenario& after) {
    const auto lasting_names = [](const Scenario& scenario) {
        std::vector<std::string> names;
        for (const RunField& field : scenario.run_fields()) {
            if (field.number <= 1 || !field.family->is_sparse()) names.push_back(field.name);
        }
        return names;
    };
    return before.size.size() == after.size.size() && lasting_names(before) == lasting_names(after);
}

std::vector<double> Scenario::values() const {
    std::vector<double> all;
    std::ranges::transform(parameters, std::back_inserter(all), &Parameter::value);
    for (const Table& table : tables) {
        if (table.has_symbols()) all.insert(all.end(), table.entries.begin(), table.entries.end());
    }
    return all;
}

std::vector<std::string> Scenario::value_names() const {
    std::vector<std::string> names;
    std::ranges::transform(parameters, std::back_inserter(names), &Parameter::name);
    for (const Table& table : tables) {
        for (std::size_t i = 0; table.has_symbols() && i < table.entries.size(); ++i)
            names.push_back(table.columns == 0 ? fmt::format("{}[{}]", table.name, i + 1)
                                               : fmt::format("{}[{}, {}]", table.name, i / table.columns + 1,
                                                             i % table.columns + 1));
    }
    return names;
}

int Scenario::value_count() const {
    std::size_t count = parameters.size();
    for (const Table& table : tables) count += table.has_symbols() ? table.entries.size() : 0;
    return static_cast<int>(count);
}

Field& Scenario::table_for(const std::string& name) {
    if (const auto known = std::ranges::find(fields, name, &Field::name); known != fields.end())
        return *known;
    Field added;
    for (const RunField& field : run_fields()) {
        if (field.name == name && field.family != nullptr) added = *field.family;
    }
    added.name = name;
    added.count.reset();
    added.slot_count.reset();
    return fields.emplace_back(std::move(added));
}

std::vector<std::string> Scenario::grain_columns() const {
    std::vector<std::string> names;
    for (const Field& field : fields) {
        if (field.count)
            names.insert(names.end(), {"grains_" + field.name, "grain_radius_" + field.name,
                                       "grain_spread_" + field.name});
    }
    return names;
}

std::vector<std::size_t> Scenario::shaped_fields() const {
    std::vector<std::size_t> places;
    if (morphology.empty()) return places;
    const std::vector<RunField> all = run_fields();
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].family == nullptr && all[i].axis < 0) places.push_back(i);
    }
    return places;
}

std::vector<std::string> Scenario::measure_columns() const {
    std::vector<std::string> names;
    std::ranges::transform(measures, std::back_inserter(names), &Definition::name);
    std::ranges::move(grain_columns(), std::back_inserter(names));
    for (const std::size_t field : shaped_fields()) {
        for (const std::string& figure : morphology) names.push_back(figure + '_' + field_names()[field]);
    }
    return names;
}

std::size_t Scenario::shown_index() const {
    const std::vector<std::string> names = field_names();
    return shown_field.empty() ? 0 : std::ranges::find(names, shown_field) - names.begin();
}

std::vector<std::pair<std::string, Source*>> file_sources(Scenario& scenario) {
    std::vector<std::pair<std::string, Source*>> sources;
    for (Field& field : scenario.fields) sources.emplace_back(field_key(field, "initial"), &field.initial);
    sources.emplace_back("grid.mask", &scenario.mask);
    for (Map& map : scenario.maps) sources.emplace_back(map_key(map), &map.source);
    for (Table& table : scenario.tables) sources.emplace_back(table_key(table), &table.source);
    std::erase_if(sources, [](const auto& entry) { return entry.second->file.empty(); });
    return sources;
}

Raster values_of(const std::string& key, const Source& source) {
    try {
        // A field or a map takes its namesake from a file that holds several.
        const std::size_t first = key.find('.') + 1;
        return source.values(key.starts_with("grid.") ? "" : key.substr(first, key.find('.', first) - first));
    } catch (const OpenChoice& choice) {
        throw KeyError(key,
                       fmt::format("{}. Choose beside the file's name, as in {{ file = …, {} = \"{}\" }}",
                                   choice.what(), choice.key(), choice.options.front()));
    } catch (const InputError& error) {
        throw KeyError(key, error.what());
    }
}

std::string derivatives_text(int order) {
    return order == 0 ? "spectral derivatives" : "stencils of order " + std::to_string(order);
}

Grid grid_of(const Scenario& scenario) {
    Grid grid;
    grid.axes = static_cast<int>(scenario.size.size());
    std::ranges::copy(scenario.size, grid.size.begin());
    std::ranges::copy(scenario.length, grid.length.begin());
    std::ranges::copy(scenario.origin, grid.origin.begin());
    for (int axis = 0; axis < grid.axes; ++axis) grid.wall.at(axis) = scenario.has_wall(axis);
    grid.radial_power = !scenario.is_radial() ? 0 : scenario.coordinates == "spherical" ? 2 : 1;
    return grid;
}

}  // namespace spinodal

#include "engine/model/scenario/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/model/formula/parser.hpp"
#include "engine/support/text/spelling.hpp"

namespace spinodal {

namespace {

std::string last_part(const std::string& path) {
    return path.substr(path.rfind('.') + 1);
}

std::string advice_for_unknown(Scenario& scenario, const std::string& path) {
    static const std::set<std::string> words_for_bounds{"min",   "max", "minimum", "maximum", "lower",
                                                        "upper", "low", "high",    "range",   "limits"};
    const std::string name = last_part(path);
    const std::string table = path.substr(0, path.size() - name.size());
    std::vector<std::string> known;
    std::vector<std::string> beside;
    std::string misplaced;  // The key is right, but stands in the wrong table.
    for (const Key& key : keys_of(scenario)) {
        if (last_part(key.path) == name) misplaced = key.path;
        if (key.path == table + last_part(key.path)) beside.push_back(last_part(key.path));
        known.push_back(key.path);
    }
    if (words_for_bounds.contains(name) && std::ranges::count(beside, "bounds") > 0)
        return fmt::format("Did you mean {}bounds = [0, 1]?", table);
    if (misplaced.empty() && !table.empty() && !beside.empty() && hint(name, beside).empty() &&
        nearest(path, known).starts_with(table))
        return fmt::format("The keys of [{}] are: {}", table.substr(0, table.size() - 1), listed(beside));
    return fmt::format("Did you mean {}?", misplaced.empty() ? nearest(path, known) : misplaced);
}

}  // namespace

Key find_key(Scenario& scenario, const std::string& path) {
    const std::string_view rest = std::string_view(path).substr(path.find('.') + 1);
    for (const Key& key :
         keys_of(scenario, path.starts_with("fields.") ? rest.substr(0, rest.find('.')) : rest)) {
        if (key.path == path) return key;
    }
    // The name of a field may hold a dot, until the names are checked.
    for (const Key& key : keys_of(scenario)) {
        if (key.path == path) return key;
    }
    throw KeyError(path, "unknown key. " + advice_for_unknown(scenario, path));
}

std::vector<std::string> formulas_of(Scenario scenario) {
    std::vector<std::string> all;
    for (const Key& key : keys_of(scenario)) {
        if (const auto* several = std::get_if<Formulas*>(&key.slot)) {
            std::ranges::move((*several)->all(), std::back_inserter(all));
        } else if (const auto* wall = std::get_if<Wall*>(&key.slot)) {
            for (const Wall::Part& part : (*wall)->parts) all.insert(all.end(), {part.formula, part.where});
        } else if (const auto* list = std::get_if<std::vector<std::string>*>(&key.slot)) {
            if (key.formula && *list != &scenario.presented_sliders)
                std::ranges::copy(**list, std::back_inserter(all));
        } else if (const auto* parameter = std::get_if<Parameter*>(&key.slot)) {
            all.push_back((*parameter)->schedule);
        } else if (const auto* source = std::get_if<Source*>(&key.slot)) {
            all.push_back((*source)->formula);
        } else if (key.formula) {
            all.push_back(*std::get<std::string*>(key.slot));
        }
    }
    return all;
}

bool is_mentioned(const Scenario& scenario, const std::string& name) {
    return std::ranges::any_of(formulas_of(scenario),
                               [&](const std::string& text) { return mentions(text, name); });
}

std::string table_key(const Table& table) {
    return "tables." + table.name;
}

std::string field_key(const Field& field, const std::string& name) {
    return "fields." + field.name + "." + name;
}

std::string wall_key(const Field& field, std::size_t wall) {
    return field_key(field, "walls.") + Wall::names.at(wall);
}

std::string definition_key(const Definition& definition) {
    return "definitions." + definition.name;
}

std::string map_key(const Map& map) {
    return "maps." + map.name;
}

std::string measure_key(const Definition& measure) {
    return "measures." + measure.name;
}

std::string parameter_key(const Parameter& parameter) {
    return "parameters." + parameter.name;
}

}  // namespace spinodal

#include "engine/model/scenario/keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/model/formula/parser.hpp"
#include "engine/support/text/spelling.hpp"

namespace spinodal {

Key find_key(Scenario& scenario, const std::string& path) {
    const auto last_part = [](const std::string& whole) { return whole.substr(whole.rfind('.') + 1); };
    std::vector<std::string> known;
    std::string misplaced;  // The key is right, but stands in the wrong table.
    for (const Key& key : keys_of(scenario)) {
        if (key.path == path) return key;
        if (last_part(key.path) == last_part(path)) misplaced = key.path;
        known.push_back(key.path);
    }
    throw KeyError(path, fmt::format("unknown key. Did you mean {}?",
                                     misplaced.empty() ? nearest(path, known) : misplaced));
}

bool is_mentioned(Scenario scenario, const std::string& name) {
    const auto holds_it = [&](const std::string& text) { return mentions(text, name); };
    return std::ranges::any_of(keys_of(scenario), [&](const Key& key) {
        if (const auto* several = std::get_if<Formulas*>(&key.slot))
            return std::ranges::any_of((*several)->all(), holds_it);
        if (const auto* wall = std::get_if<Wall*>(&key.slot))
            return std::ranges::any_of((*wall)->parts, [&](const Wall::Part& part) {
                return holds_it(part.formula) || holds_it(part.where);
            });
        if (const auto* list = std::get_if<std::vector<std::string>*>(&key.slot))
            return key.formula && *list != &scenario.presented_sliders &&
                   std::ranges::any_of(**list, holds_it);
        if (const auto* parameter = std::get_if<Parameter*>(&key.slot))
            return mentions((*parameter)->schedule, name);
        if (const auto* source = std::get_if<Source*>(&key.slot)) return mentions((*source)->formula, name);
        return key.formula && mentions(*std::get<std::string*>(key.slot), name);
    });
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

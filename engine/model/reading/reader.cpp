#include "engine/model/reading/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include "engine/model/formula/parser.hpp"
#include "engine/model/reading/completion.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/model/scenario/toml_text.hpp"
#include "engine/model/scenario/values.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/spelling.hpp"
#include "engine/support/text/unicode.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

constexpr std::int64_t newest_format = 1;
constexpr std::uintmax_t largest_file = 16 << 20;
constexpr std::size_t most_names = 2000;
constexpr std::size_t longest_name = 230;  // A field's name is part of the names of files.
constexpr std::string_view parameters_prefix = "parameters.";
constexpr std::string_view definitions_prefix = "definitions.";
constexpr std::string_view tables_prefix = "tables.";
constexpr std::string_view maps_prefix = "maps.";
constexpr std::string_view flow_walls_prefix = "flow.walls.";
constexpr std::string_view measures_prefix = "measures.";
constexpr std::string_view fields_prefix = "fields.";

template <typename Named>
void add_if_new(std::vector<Named>& list, const std::string& name, const std::string& path) {
    if (std::ranges::count(list, name, &Named::name) > 0) return;
    if (name.size() > longest_name)
        throw KeyError(path, fmt::format("a name has at most {} bytes", longest_name));
    if (list.size() == most_names)
        throw KeyError(path, fmt::format("a table has at most {} names", most_names));
    list.emplace_back().name = name;
}

void add_table(Scenario& scenario, const std::string& name, const std::string& path) {
    if (std::ranges::count(scenario.field_names(), name) > 0) scenario.table_for(name);
    add_if_new(scenario.fields, name, path);
}

/// A key of a field makes its table, if it is one that a new field must have or if the field is a member of a
/// family.
void add_table_of_key(Scenario& scenario, const std::string& path) {
    const std::size_t dot = path.find('.', fields_prefix.size());
    if (dot == std::string::npos) return;
    const std::string name = path.substr(fields_prefix.size(), dot - fields_prefix.size());
    const std::string key = path.substr(dot + 1);
    if (key == "initial" || key == "solve" || key == "rate" || key == "update" ||
        std::ranges::count(scenario.field_names(), name) > 0)
        add_table(scenario, name, path);
}

/// The other walls stay as they are.
void assign_flow_wall(Scenario& scenario, const std::string& name, const toml::node& value) {
    toml::table walls;
    for (std::size_t wall = 0; wall < Wall::names.size(); ++wall) {
        if (scenario.touches(wall)) walls.insert(Wall::names.at(wall), scenario.flow.wall(wall));
    }
    walls.insert_or_assign(name, value);
    store_value(find_key(scenario, "flow.walls"), walls);
}

void assign(Scenario& scenario, const std::string& path, const toml::node& value) {
    if (path == "model.log_floor") return;  // Files of format 1 may have it. Logarithms need no setting now.
    if (path.starts_with(fields_prefix)) add_table_of_key(scenario, path);
    if (path.starts_with(fields_prefix) && path.ends_with(".walls") && value.is_table()) {
        for (const auto& [name, wall] : *value.as_table())
            assign(scenario, path + '.' + std::string(name), wall);
        return;
    }
    if (path.starts_with("flow.") && !scenario.flow.is_set()) scenario.flow.viscosity = "1";
    if (path.starts_with(flow_walls_prefix))
        return assign_flow_wall(scenario, path.substr(flow_walls_prefix.size()), value);
    if (path.starts_with(tables_prefix)) add_if_new(scenario.tables, path.substr(tables_prefix.size()), path);
    if (path.starts_with(maps_prefix)) add_if_new(scenario.maps, path.substr(maps_prefix.size()), path);
    if (path.starts_with(definitions_prefix))
        add_if_new(scenario.definitions, path.substr(definitions_prefix.size()), path);
    if (path.starts_with(measures_prefix))
        add_if_new(scenario.measures, path.substr(measures_prefix.size()), path);
    if (path.starts_with(parameters_prefix)) {
        const std::size_t count = scenario.parameters.size();
        add_if_new(scenario.parameters, path.substr(parameters_prefix.size()), path);
        if (scenario.parameters.size() > count && value.is_table() && !value.as_table()->contains("value")) {
            throw KeyError(path, "has no value. Write it as { value = 1, min = 0, max = 2 }");
        }
    }
    store_value(find_key(scenario, path), value);
    if (!scenario.flow.is_set()) scenario.flow = {};
    if (scenario.format > newest_format) {
        throw KeyError("format", fmt::format("is {}, but this version reads up to {}. Update Spinodal",
                                             scenario.format, newest_format));
    }
}

/// Gathers a scenario, and remembers where each key came from.
class Reader {
public:
    Reader(std::string source, std::filesystem::path folder, const KeptFiles& files)
        : source_(std::move(source)), folder_(std::move(folder)), files_(files) {}

    Scenario read_keys(const toml::table& document) {
        walk(document, "");
        return scenario_;
    }

    Scenario read(const toml::table& document, const std::vector<std::string>& overrides,
                  const Communicator& communicator) {
        try {
            walk(document, "");
            for (const auto& [key, source] : file_sources(scenario_)) {
                if (const auto kept = files_.find(files_.contains(key) ? key : any_key); kept != files_.end())
                    source->contents = kept->second;
            }
            const Scenario declared = scenario_;
            for (const std::string& assignment : overrides) apply_override(assignment);
            for (const auto& [key, source] : file_sources(scenario_)) {
                if (const auto kept = files_.find(source->file); kept != files_.end())
                    source->contents = kept->second;
                source->file = (folder_ / source->file).string();
            }
            complete(scenario_, communicator);
            refuse_unused(scenario_.parameters, declared.parameters.size(), parameters_prefix);
            refuse_unused(scenario_.definitions, declared.definitions.size(), definitions_prefix);
            refuse_unused(scenario_.tables, declared.tables.size(), tables_prefix);
            refuse_unused(scenario_.maps, declared.maps.size(), maps_prefix);
            refuse_unused(scenario_.fields, declared.fields.size(), fields_prefix);
            return scenario_;
        } catch (const KeyError& error) {
            const auto place = places_.find(error.key());
            throw InputError(
                fmt::format("{}: {}", place == places_.end() ? source_ : place->second, error.what()));
        }
    }

private:
    /// Visits the table in the order of the file, which is the order of fields and sliders.
    void walk(const toml::table& table, const std::string& prefix) {
        std::multimap<toml::source_position, std::pair<std::string, const toml::node*>> entries;
        for (const auto& [name, value] : table)
            entries.insert({value.source().begin, {std::string(name), &value}});
        for (const auto& [position, entry] : entries) {
            const auto& [name, value] = entry;
            const std::string path = prefix + name;
            places_[path] = fmt::format("{}, line {}", source_, position.line);
            const bool is_walls = prefix.starts_with(fields_prefix) && name == "walls";
            if (value->is_table() && (prefix.empty() || prefix == fields_prefix || is_walls)) {
                if (prefix == fields_prefix) add_table(scenario_, name, path);
                if (path == "flow") scenario_.flow.viscosity = "1";
                if (prefix.empty()) check_table_name(name);
                walk(*value->as_table(), path + ".");
            } else if (prefix == fields_prefix) {
                throw KeyError(path, "belongs in a table that names its field, such as [fields.c]");
            } else {
                assign(scenario_, path, *value);
            }
        }
    }

    void check_table_name(const std::string& name) {
        std::vector<std::string> tables{"parameters", "tables", "maps", "definitions", "fields", "measures"};
        for (const Key& key : keys_of(scenario_)) {
            if (const auto dot = key.path.find('.'); dot != std::string::npos)
                tables.push_back(key.path.substr(0, dot));
        }
        if (std::count(tables.begin(), tables.end(), name) == 0) {
            throw KeyError(name, fmt::format("unknown table. Did you mean [{}]?", nearest(name, tables)));
        }
    }

    void apply_override(const std::string& assignment) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos) {
            throw InputError(fmt::format("--set {}: write it as KEY=VALUE, such as time.end=50", assignment));
        }
        std::string path(trimmed(assignment.substr(0, equals)));
        std::string text(trimmed(assignment.substr(equals + 1)));
        const std::size_t member = path.find('.', parameters_prefix.size());
        if (path.starts_with(parameters_prefix) && member != std::string::npos) {  // parameters.kappa.max=8
            text = fmt::format("{{ {} = {} }}", path.substr(member + 1), text);
            path.resize(member);
        }
        static const Pattern kind_of_wall(R"(^fields\.[^.]+\.walls\.[^.]+\.(.+)$)");
        if (const std::string kind(kind_of_wall.group_in(path)); !kind.empty()) {  // ….x_low.angle=60
            const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
            text = fmt::format("{0} = {1}{2}{1}", kind, is_quoted ? "" : "'", text);
            path.resize(path.size() - kind.size() - 1);
            text = "{ " + text + rest_of_wall(path, kind) + " }";
        }
        places_[path] = "--set";
        set_key(scenario_, path, text);
    }

    /// What a wall of one part keeps when that key of it is set: its kind beside a new place, and the other
    /// way round.
    std::string rest_of_wall(const std::string& path, const std::string& key) {
        add_table_of_key(scenario_, path);
        const Wall& wall = *std::get<Wall*>(find_key(scenario_, path).slot);
        if (wall.parts.size() != 1) return {};
        auto [kind, formula, where] = wall.parts[0];
        if (key != "where") return where.empty() ? "" : ", where = " + toml_value({path, &where});
        return fmt::format(", {} = {}", Wall::kinds.at(static_cast<std::size_t>(kind)),
                           toml_value({path, &formula}));
    }

    /// A name that an override brings in and no formula uses is a typo.
    template <typename Named>
    void refuse_unused(const std::vector<Named>& list, std::size_t declared, std::string_view prefix) const {
        std::vector<std::string> names;
        for (const Named& item : list) {
            if (names.size() >= declared && !is_used(item)) {
                throw KeyError(std::string(prefix) + item.name,
                               names.empty() ? "no formula uses it"
                                             : fmt::format("no formula uses it. Did you mean {}{}?", prefix,
                                                           nearest(item.name, names)));
            }
            names.push_back(item.name);
        }
    }

    bool is_used(const std::string& name) const {
        return is_mentioned(scenario_, name) || mentions(scenario_.show, name);
    }
    bool is_used(const auto& named) const { return is_used(named.name); }
    bool is_used(const Definition& definition) const { return is_used(definition.stem()); }

    bool is_used(const Field& field) const {
        const auto is_member = [&](const RunField& each) {
            return each.table == &field && each.family != nullptr;
        };
        return !field.is_gradient_flow() || is_mentioned(scenario_, field.name) ||
               std::ranges::any_of(scenario_.run_fields(), is_member);
    }

    std::string source_;
    std::filesystem::path folder_;
    const KeptFiles& files_;
    Scenario scenario_;
    std::map<std::string, std::string> places_;
};

}  // namespace

Scenario read_scenario(std::string_view toml, const std::string& source,
                       const std::vector<std::string>& overrides, const std::filesystem::path& folder,
                       const KeptFiles& files, const Communicator& communicator) {
    try {
        return Reader(source, folder, files).read(parse_toml(toml), overrides, communicator);
    } catch (const toml::parse_error& error) {
        throw InputError(
            fmt::format("{}, line {}: {}. A scenario is TOML, saved as UTF-8, with text and formulas "
                        "in straight quotes",
                        source, error.source().begin.line, error.description()));
    }
}

Scenario read_keys(std::string_view toml) {
    try {
        return Reader({}, {}, {}).read_keys(parse_toml(toml));
    } catch (const toml::parse_error& error) {
        throw InputError(error.what());
    }
}

bool is_preset(const std::string& name) {
    using std::filesystem::perms;
    std::error_code error;
    const std::filesystem::file_status found = std::filesystem::status(name, error);
    // The program itself has the name of a preset.
    return (!is_regular_file(found) || (found.permissions() & perms::owner_exec) != perms::none) &&
           std::ranges::count(preset_names(), name) > 0;
}

ScenarioText load_text(const std::string& file_or_preset) {
    if (is_preset(file_or_preset)) return {preset_text(file_or_preset), {}};
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(file_or_preset, error);
    if (error) {
        throw InputError(fmt::format("Cannot open {}: {}. Name a scenario file, or a preset: {}",
                                     file_or_preset, error.message(), listed(preset_names())));
    }
    if (is_array_file(file_or_preset)) {
        throw InputError(
            fmt::format("{} holds a picture or an array, and no scenario. `spinodal analyze` and `spinodal "
                        "export` take it as it "
                        "is. To start a run from it, name it in a scenario as initial = {{ file = ... }}.",
                        file_or_preset));
    }
    if (bytes > largest_file) {
        throw InputError(
            fmt::format("{} is over {} MiB, too large for a scenario", file_or_preset, largest_file >> 20));
    }
    std::ifstream file(file_or_preset, std::ios::binary);
    if (!file) throw InputError(fmt::format("Cannot open {}: {}", file_or_preset, std::strerror(errno)));
    return {std::string(std::istreambuf_iterator<char>(file), {}),
            std::filesystem::path(file_or_preset).parent_path()};
}

Scenario load_scenario(const std::string& file_or_preset, const std::vector<std::string>& overrides,
                       const KeptFiles& files, const Communicator& communicator) {
    const ScenarioText text = load_text(file_or_preset);
    return read_scenario(text.toml, file_or_preset, overrides, text.folder, files, communicator);
}

Scenario overridden(Scenario scenario, const std::vector<std::string>& overrides, KeptFiles files) {
    for (const auto& [key, source] : file_sources(scenario)) files[key] = source->contents;
    return read_scenario(write_scenario(scenario), "the scenario", overrides, {}, files);
}

void set_key(Scenario& scenario, const std::string& path, const std::string& text) {
    if (!is_utf8(path + '=' + text))
        throw KeyError(path, "is not given in UTF-8, so it could not be saved. Set the terminal to UTF-8");
    const auto is_named = [&](const Definition& definition) { return definition_key(definition) == path; };
    if (text.empty() && std::erase_if(scenario.definitions, is_named) > 0) return;
    const auto is_measure = [&](const Definition& measure) { return measure_key(measure) == path; };
    if (text.empty() && std::erase_if(scenario.measures, is_measure) > 0) return;
    if (text.empty() &&
        std::erase_if(scenario.tables, [&](const Table& table) { return table_key(table) == path; }) > 0)
        return;
    if (text.empty()) {
        const Key key = find_key(scenario, path);
        if (const auto* optional = std::get_if<std::optional<double>*>(&key.slot)) {
            (*optional)->reset();
            return;
        }
        if (const auto* flag = std::get_if<bool*>(&key.slot)) {
            **flag = false;
            return;
        }
    }
    const bool emptied_list =
        text.empty() && (path.starts_with("output.") || path.starts_with("presentation.") ||
                         path == "analysis.fit" || path.ends_with(".bounds") || path == "view.beside" ||
                         path == "view.looks" || path == "view.mirror" || path == "figure.panels");
    toml::table parsed{{"value", text}};  // What is no TOML value is bare text.
    try {
        parsed = parse_toml("value = " + (emptied_list ? "[]" : text));
    } catch (const toml::parse_error&) {
        if (text.starts_with('[') && find_key(scenario, path).formula)
            throw KeyError(path, R"help(put each formula of a list in quotes, as in [1, "2 * c"])help");
        // People type .5 and 5., which TOML forbids.
        if (const auto number = number_from<double>(text)) parsed.insert_or_assign("value", *number);
    }
    assign(scenario, path, *parsed.get("value"));
}

}  // namespace spinodal

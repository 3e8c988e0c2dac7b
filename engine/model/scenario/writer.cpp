#include "engine/model/scenario/writer.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <sstream>

#include "engine/support/text/spelling.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

std::string plain(const std::string& text) {
    return text;
}

/// The shortest digits that read back to the same number.
std::string plain(double number) {
    return fmt::format("{}", number);
}

std::string plain(std::int64_t number) {
    return std::to_string(number);
}

std::string plain(const std::optional<double>& number) {
    return number ? plain(*number) : "";
}

std::string plain(const Parameter& parameter) {
    return parameter.schedule.empty() ? plain(parameter.value) : parameter.schedule;
}

std::string plain(bool flag) {
    return flag ? "true" : "";
}

template <typename Table>
requires std::same_as<Table, Drawing> || std::same_as<Table, Suggestion> std::string plain(Table table) {
    const std::vector<Key> members = keys_of(table);
    std::vector<std::string> items;
    for (const Key& member : members) {
        if (items.empty() || !key_text(member).empty())
            items.push_back(member.path + " = " + toml_value(member));
    }
    return items.size() == 1 ? toml_value(members.front()) : "{ " + listed(items) + " }";
}

template <typename Item>
std::string plain(const std::vector<Item>& items) {
    std::vector<std::string> texts;
    texts.reserve(items.size());
    for (const Item& item : items) texts.push_back(plain(item));
    return items.empty() ? "" : "[" + listed(texts) + "]";
}

std::string in_quotes(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string plain(const Source& source) {
    if (source.file.empty()) return source.formula;
    const auto quoted = [](const std::string& text) { return text.empty() ? text : in_quotes(text); };
    std::string table = "{ file = " + in_quotes(source.file);
    for (const auto& [name, text] :
         {std::pair("field", quoted(source.reading.field)),
          std::pair("decimal", quoted(source.reading.decimal)), std::pair("size", plain(source.reading.size)),
          std::pair("type", quoted(source.reading.type)), std::pair("crop", plain(source.crop)),
          std::pair("label", source.labels.size() == 1 ? plain(source.labels.front()) : plain(source.labels)),
          std::pair("blur", source.blur > 0 ? plain(source.blur) : ""),
          std::pair("threshold", source.finds_threshold ? in_quotes("auto") : plain(source.threshold)),
          std::pair("levels", plain(source.levels)), std::pair("range", plain(source.range))}) {
        if (!text.empty()) table += fmt::format(", {} = {}", name, text);
    }
    return table + " }";
}

std::string plain(const Table& table) {
    if (table.columns == 0) return table.entries.empty() ? plain(table.source) : plain(table.entries);
    std::vector<std::vector<double>> rows;
    for (std::size_t row = 0; row < table.rows(); ++row) {
        const std::span own = std::span(table.entries).subspan(row * table.columns, table.columns);
        rows.emplace_back(own.begin(), own.end());
    }
    return plain(rows);
}

std::string quoted_list(const std::vector<std::string>& texts) {
    std::vector<std::string> quoted;
    std::ranges::transform(texts, std::back_inserter(quoted), in_quotes);
    return texts.empty() ? "" : "[" + listed(quoted) + "]";
}

std::string plain(const std::vector<std::string>& choices) {
    return choices.size() == 1 ? choices.front() : quoted_list(choices);
}

bool is_plain_number(const std::string& text) {
    const double number = number_from<double>(text).value_or(0);
    return std::isfinite(number) && plain(number) == text;
}

/// Names are those of formulas, so only letters beyond ASCII and the brackets of a function need quotes.
std::string toml_name(const std::string& name) {
    const bool bare =
        std::all_of(name.begin(), name.end(), [](unsigned char c) { return c < 0x80 && c != '('; });
    return bare ? name : in_quotes(name);
}

std::string toml_formula(const std::string& text) {
    return is_plain_number(text) ? text : in_quotes(text);
}

std::string plain(const Formulas& formulas) {
    std::vector<std::string> items;
    std::ranges::transform(formulas.list, std::back_inserter(items), toml_formula);
    for (const Definition& entry : formulas.table)
        items.push_back(toml_name(entry.name) + " = " + toml_formula(entry.formula));
    return items.empty()            ? formulas.formula
           : formulas.table.empty() ? "[" + listed(items) + "]"
                                    : "{ " + listed(items) + " }";
}

std::string plain(const Wall& wall) {
    std::vector<std::string> parts;
    for (const auto& [kind, formula, where] : wall.parts)
        parts.push_back(fmt::format("{{ {} = {}{} }}", Wall::kinds.at(static_cast<std::size_t>(kind)),
                                    toml_formula(formula),
                                    where.empty() ? "" : ", where = " + toml_formula(where)));
    return parts.size() > 1 ? '[' + listed(parts) + ']' : listed(parts);
}

}  // namespace

std::string toml_value(const Key& key) {
    std::string text = key_text(key);
    if (const auto* slot = std::get_if<Parameter*>(&key.slot)) {
        const Parameter& parameter = **slot;
        if (!parameter.schedule.empty()) text = in_quotes(text);
        std::string extras;
        if (parameter.min) extras += ", min = " + plain(parameter.min);
        if (parameter.max) extras += ", max = " + plain(parameter.max);
        if (!parameter.help.empty()) extras += ", help = " + in_quotes(parameter.help);
        return extras.empty() ? text : "{ value = " + text + extras + " }";
    }
    bool is_text = std::holds_alternative<std::string*>(key.slot) &&
                   !((key.formula || key.has_numeric_choices()) && is_plain_number(text));
    if (const auto* source = std::get_if<Source*>(&key.slot))
        is_text = (*source)->file.empty() && !is_plain_number(text);
    if (const auto* choices = std::get_if<std::vector<std::string>*>(&key.slot))
        is_text = !key.formula && (*choices)->size() == 1;
    if (const auto* several = std::get_if<Formulas*>(&key.slot))
        is_text = (*several)->is_single() && !is_plain_number(text);
    return is_text ? in_quotes(text) : text;
}

std::string key_text(const Key& key) {
    if (const auto* list = std::get_if<std::vector<std::string>*>(&key.slot); list != nullptr && key.formula)
        return quoted_list(**list);
    return std::visit([](const auto* slot) { return plain(*slot); }, key.slot);
}

std::string toml_path(const std::string& path) {
    const std::size_t dot = path.find('.');
    return toml_name(path.substr(0, dot)) +
           (dot == std::string::npos ? "" : '.' + toml_path(path.substr(dot + 1)));
}

Scenario with_paths_from(const std::filesystem::path& folder, Scenario scenario) {
    for (const auto& [key, source] : file_sources(scenario)) {
        if (folder.empty()) break;
        const std::filesystem::path within =
            std::filesystem::path(source->file).lexically_proximate(std::filesystem::absolute(folder));
        if (*within.begin() != "..") source->file = within.generic_string();
    }
    return scenario;
}

std::string write_scenario(Scenario scenario, const std::filesystem::path& folder) {
    scenario = with_paths_from(folder, std::move(scenario));
    std::string document;
    std::string open_table;
    for (const Key& key : keys_of(scenario)) {
        if (key_text(key).empty()) continue;
        const std::size_t name_at = key.path.rfind('.') + 1;
        const std::string table = name_at == 0 ? "" : toml_path(key.path.substr(0, name_at - 1));
        const std::string name = key.path.substr(name_at);
        if (table != open_table) document += "\n[" + table + "]\n";
        open_table = table;
        document += toml_name(name) + " = " + toml_value(key) + "\n";
    }
    return document;
}

std::vector<Difference> differences(Scenario before, Scenario after) {
    std::map<std::string, std::string> old_texts;
    for (const Key& key : keys_of(before)) old_texts[key.path] = key_text(key);
    std::vector<Difference> found;
    for (const Key& key : keys_of(after)) {
        std::string text = key_text(key);
        if (text != old_texts[key.path]) found.push_back({key.path, std::move(text), key.effect});
    }
    for (const Definition& measure : before.measures) {
        if (std::ranges::count(after.measures, measure.name, &Definition::name) == 0)
            found.push_back({measure_key(measure), "", Effect::rebuild});
    }
    return found;
}

std::string change_text(const Scenario& before, const Scenario& after) {
    std::string text;
    for (const Difference& difference : differences(before, after)) {
        if (difference.effect == Effect::none || difference.effect == Effect::restart) continue;
        text += (text.empty() ? "" : "; ") + difference.path +
                (difference.text.empty() ? " removed" : " = " + difference.text);
    }
    return text;
}

Scenario with_view_of(Scenario scenario, Scenario other) {
    for (const Key& key : keys_of(other)) {
        if (key.effect != Effect::none) continue;
        std::visit([&]<typename Value>(
                       Value* value) { *std::get<Value*>(find_key(scenario, key.path).slot) = *value; },
                   key.slot);
    }
    return scenario;
}

}  // namespace spinodal

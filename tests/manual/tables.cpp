// Prints the generated end of a page of the manual, as Markdown: tables scenarios|formulas|presets.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <utility>

#include "engine/model/editing/glossary.hpp"
#include "engine/model/reading/completion.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/presets.hpp"
#include "engine/model/scenario/writer.hpp"

namespace spinodal {
namespace {

std::string cell(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("|*<").find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

std::string allowed(const Key& key) {
    if (!key.choices.empty() && !key.takes_more)
        return fmt::format(" The choices are `\"{}\"`.", fmt::join(key.choices, "\"`, `\""));
    if (key.takes_more)
        return fmt::format(" The first three are `\"{}\"`.", fmt::join(key.choices, "\"`, `\""));
    return std::isfinite(key.bounds.most) ? fmt::format(" It is at most {}.", key.bounds.most) : "";
}

void print_keys() {
    Scenario scenario;
    scenario.parameters = {{"NAME",
                            0,
                            {},
                            {},
                            "A number, a formula of the time t, or a table of value, min, max and help. The "
                            "ends of its slider are min and max, which are no limits."}};
    scenario.definitions = scenario.measures = {{"NAME", ""}};
    scenario.maps = {{"NAME", {}}};
    scenario.fields = {{"NAME"}};
    scenario.flow.viscosity = "1";
    fill_defaults(scenario);
    fmt::print("## Keys\n\nThe window shows the same descriptions as tooltips.\n");
    std::string heading;
    for (const Key& key : keys_of(scenario)) {
        const std::size_t dot = key.path.starts_with("fields.") ? key.path.find('.', 7) : key.path.find('.');
        const std::string table =
            dot == std::string::npos ? "At the top" : '[' + key.path.substr(0, dot) + ']';
        if (std::exchange(heading, table) != table)
            fmt::print("\n### {}\n\n| key | default | meaning |\n| --- | --- | --- |\n", table);
        std::string name = key.path.substr(dot + 1);
        if (std::holds_alternative<Wall*>(key.slot)) {
            if (!name.ends_with(Wall::names.front())) continue;
            fmt::print("| `walls.SIDE` | | {} The sides are `{}`. |\n", cell(key.help),
                       fmt::join(Wall::names, "`, `"));
            continue;
        }
        const bool has_default = name != "NAME" && !key_text(key).empty();
        fmt::print("| `{}` | {}| {}{} |\n", name, has_default ? '`' + toml_value(key) + "` " : "",
                   cell(key.help), allowed(key));
    }
    Drawing drawing;
    fmt::print(
        "\n### A panel or a look\n\nEach entry of `figure.panels` takes these keys, and each of `view.looks` "
        "the first three.\n\n| key | meaning |\n| --- | --- |\n");
    for (const Key& key : keys_of(drawing))
        fmt::print("| `{}` | {}{} |\n", key.path, cell(key.help), allowed(key));
}

void print_functions() {
    fmt::print(
        "## Functions\n\nHere a and b stand for any expression, w for a vector, c for a field, and g for a "
        "family.\n\n| call | gives |\n| --- | --- |\n");
    for (const GlossaryEntry& entry : glossary())
        fmt::print("| `{}` | {} |\n", entry.call, cell(entry.meaning));
}

void print_presets() {
    std::string heading;
    for (const std::string& name : grouped_preset_names()) {
        const std::string& group = group_of(name).title;
        if (const std::string last = std::exchange(heading, group); last != group)
            fmt::print("{}## {}\n\n| picture | name | what it shows |\n| --- | --- | --- |\n",
                       last.empty() ? "" : "\n", group);
        const Scenario preset = read_keys(preset_text(name));
        fmt::print("| ![{0}](../resources/thumbnails/{0}.png) | `{0}` | **{1}.** {2} |\n", name,
                   cell(preset.title), cell(preset.description));
    }
}

}  // namespace
}  // namespace spinodal

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> pages{{"scenarios", spinodal::print_keys},
                                                  {"formulas", spinodal::print_functions},
                                                  {"presets", spinodal::print_presets}};
    if (argc != 2 || !pages.contains(argv[1])) return 2;
    pages.at(argv[1])();
}

#include "engine/model/editing/document.hpp"

#include "engine/model/reading/completion.hpp"
#include "engine/model/scenario/toml_text.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {
namespace {

/// A header or a key with its value, and its places in the text.
struct Statement {
    std::string path;
    std::string table;  ///< The header that it stands under, or is.
    std::size_t start = 0;
    std::size_t value = 0;  ///< 0 for a header.
    std::size_t end = 0;
};

std::string parent_of(const std::string& path) {
    return path.find('.') == std::string::npos ? "" : path.substr(0, path.rfind('.'));
}

bool lies_in(const std::string& path, const std::string& table) {
    return path == table || path.starts_with(table + '.');
}

/// Valid TOML that can be changed a statement at a time. The TOML library keeps no comments.
class Document {
public:
    explicit Document(std::string text) : text_(std::move(text)) { scan(); }

    const std::string& text() const { return text_; }
    bool has(const std::string& table) const {
        return std::ranges::any_of(statements_,
                                   [&](const Statement& each) { return lies_in(each.path, table); });
    }

    void add_table(const std::string& table) {
        const std::string family = table.substr(0, table.find('.'));
        const Statement* kin =
            last([&](const Statement& each) { return lies_in(each.table, parent_of(table)); });
        if (kin == nullptr || parent_of(table).empty())
            kin = last([&](const Statement& each) { return lies_in(each.table, family); });
        insert_line(kin != nullptr ? end_of_line(kin->end) : text_.size(),
                    (text_.empty() ? "[" : newline() + '[') + toml_path(table) + ']');
    }

    void set(const std::string& path, const std::string& value) {
        if (const Statement* own =
                last([&](const Statement& each) { return each.path == path && each.value > 0; }))
            return replace(own->value, own->end, value);
        remove(path);
        const std::string table = parent_of(path);
        const auto is_neighbour = [&](const Statement& each) {
            return each.value > 0 ? parent_of(each.path) == table : each.path == table;
        };
        if (last(is_neighbour) == nullptr && !table.empty()) add_table(table);
        const Statement* before = last(is_neighbour);
        const std::size_t said = before == nullptr || before->table.empty() ? 0 : before->table.size() + 1;
        insert_line(before != nullptr ? end_of_line(before->end) : after_mark(),
                    toml_path(path.substr(said)) + " = " + value);
    }

    /// Removes a key or a table, or else the inline table that holds it. A comment beside it stays.
    void remove(const std::string& path) {
        const auto concerns = [&](const Statement& each) {
            return lies_in(each.path, path) || (each.value > 0 && lies_in(path, each.path));
        };
        while (const Statement* found = last(concerns)) {
            const std::size_t next = std::min(text_.find_first_not_of(" \t\r", found->end), text_.size());
            if (next < text_.size() && text_[next] == '#') {
                replace(found->start, next, "");
                continue;
            }
            std::size_t from = std::max(text_.rfind('\n', found->start) + 1, after_mark());
            if (found->value == 0 && text_.substr(0, from).ends_with(newline() + newline()))
                from -= newline().size();
            replace(from, end_of_line(found->end), "");
        }
    }

    void remove_if_empty(const std::string& table) {
        if (last([&](const Statement& each) { return each.value > 0 && lies_in(each.path, table); }) ==
            nullptr)
            remove(table);
    }

private:
    template <typename Test>
    const Statement* last(const Test& test) const {
        const auto found = std::find_if(statements_.rbegin(), statements_.rend(), test);
        return found == statements_.rend() ? nullptr : &*found;
    }

    std::size_t after_mark() const { return text_.starts_with("\xef\xbb\xbf") ? 3 : 0; }
    std::string newline() const { return text_.find("\r\n") == std::string::npos ? "\n" : "\r\n"; }
    std::size_t end_of_line(std::size_t at) const {
        return std::min(text_.find('\n', at), text_.size() - 1) + 1;
    }

    void insert_line(std::size_t at, const std::string& line) {
        replace(at, at, (at > after_mark() && text_[at - 1] != '\n' ? newline() : "") + line + newline());
    }

    void replace(std::size_t from, std::size_t to, const std::string& with) {
        text_.replace(from, to - from, with);
        scan();
    }

    /// The first of those characters outside strings and brackets.
    std::size_t find(std::string_view wanted, std::size_t at) const {
        for (int depth = 0; at < text_.size() && (depth > 0 || wanted.find(text_[at]) == std::string::npos);
             ++at) {
            const char c = text_[at];
            if (c == '"' || c == '\'') at = end_of_string(text_, at);
            if (c == '#') at = end_of_line(at) - 1;
            depth += c == '[' || c == '{' ? 1 : c == ']' || c == '}' ? -1 : 0;
        }
        return std::min(at, text_.size());
    }

    void scan() {
        static const Pattern padding(R"([\s"'])");
        constexpr const char* blank = " \t\r\n";
        statements_.clear();
        std::string table;
        for (std::size_t at = after_mark(); (at = text_.find_first_not_of(blank, at)) != std::string::npos;) {
            Statement found{.path = {}, .table = table, .start = at, .end = at};
            if (text_[at] == '[') {
                found.end = find("]", at + 1) + 1;
                found.path = found.table = table =
                    padding.replace(text_.substr(at + 1, found.end - at - 2), "");
            } else if (text_[at] != '#') {
                const std::size_t equals = find("=", at);
                found.path =
                    (table.empty() ? "" : table + '.') + padding.replace(text_.substr(at, equals - at), "");
                found.value = text_.find_first_not_of(blank, equals + 1);
                found.end = text_.find_last_not_of(blank, find("#\n", found.value) - 1) + 1;
            }
            at = end_of_line(found.end);
            if (!found.path.empty()) statements_.push_back(std::move(found));
        }
    }

    std::string text_;
    std::vector<Statement> statements_;
};

/// What a text says, with its files named as the scenario names them.
Scenario said_by(const std::string& text, const std::filesystem::path& folder) {
    Scenario said = read_keys(text);
    fill_defaults(said);
    for (const auto& [key, source] : file_sources(said))
        source->file = std::filesystem::absolute(folder / source->file).lexically_normal().string();
    return said;
}

std::map<std::string, std::string> values_of(Scenario scenario) {
    std::map<std::string, std::string> values;
    for (const Key& key : keys_of(scenario)) {
        if (!key_text(key).empty()) values[key.path] = toml_value(key);
    }
    return values;
}

/// Mends the first thing in which the document differs from the scenario, since that may change the defaults
/// of other keys. Returns whether there was one.
bool mend_one(Document& document, Scenario scenario, const std::filesystem::path& folder) {
    const Scenario said = said_by(document.text(), folder);
    for (const Field& field : said.fields) {
        if (std::ranges::count(scenario.fields, field.name, &Field::name) > 0) continue;
        document.remove("fields." + field.name);
        return true;
    }
    for (const Field& field : scenario.fields) {
        if (std::ranges::count(said.fields, field.name, &Field::name) > 0) continue;
        document.add_table("fields." + field.name);
        return true;
    }
    if (said.flow.is_set() && !scenario.flow.is_set()) {
        document.remove("flow");
        return true;
    }
    std::map<std::string, std::string> old = values_of(said);
    std::map<std::string, std::string> written = values_of(with_paths_from(folder, scenario));
    for (const auto& [path, value] : old) {
        if (written.contains(path)) continue;
        const std::string before = document.text();
        document.remove(path);
        if (document.text() == before) document.set(path, "\"\"");  // A member has it from its family.
        if (path.find(".walls.") != std::string::npos || !path.starts_with("fields."))
            document.remove_if_empty(parent_of(path).empty() ? path : parent_of(path));
        return true;
    }
    for (const Key& key : keys_of(scenario)) {
        if (!written.contains(key.path) || old[key.path] == toml_value(key)) continue;
        const auto* parameter = std::get_if<Parameter*>(&key.slot);
        if (parameter != nullptr && document.has(key.path + ".value")) {
            Parameter bare{.name = {},
                           .value = (*parameter)->value,
                           .min = {},
                           .max = {},
                           .help = {},
                           .schedule = (*parameter)->schedule};
            document.set(key.path + ".value", toml_value({key.path, &bare}));
        } else {
            document.set(key.path, written[key.path]);
        }
        return true;
    }
    return false;
}

/// Every key afresh, beneath the comments of the old text.
std::string rewritten(const std::string& text, const Scenario& scenario,
                      const std::filesystem::path& folder) {
    std::string comments;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"' || text[at] == '\'') {
            at = end_of_string(text, at);
        } else if (text[at] == '#') {
            const std::size_t end = std::min(text.find('\n', at), text.size());
            comments += std::string(trimmed(std::string_view(text).substr(at, end - at))) + '\n';
            at = end;
        }
    }
    return comments + write_scenario(scenario, folder);
}

/// The order of these is that of the fields, the sliders and the columns.
bool has_same_order(const Scenario& a, const Scenario& b) {
    const auto same = [](const auto& x, const auto& y) {
        return std::ranges::equal(x, y,
                                  [](const auto& one, const auto& other) { return one.name == other.name; });
    };
    return same(a.fields, b.fields) && same(a.parameters, b.parameters) && same(a.tables, b.tables) &&
           same(a.measures, b.measures) && same(a.definitions, b.definitions);
}

}  // namespace

std::string updated_text(const std::string& text, const Scenario& scenario,
                         const std::filesystem::path& folder) {
    constexpr int most_changes = 200;
    try {
        read_keys(text);
        Document document(text);
        for (int i = 0; i < most_changes; ++i) {
            if (mend_one(document, scenario, folder)) continue;
            if (has_same_order(read_keys(document.text()), scenario)) return document.text();
            break;
        }
    } catch (const InputError&) {
        // TOML does not let a table be reopened after some ways of writing it.
    }
    return rewritten(text, scenario, folder);
}

Scenario read_edit(const ScenarioText& text, Scenario before) {
    KeptFiles kept;
    try {
        Scenario said = said_by(text.toml, text.folder);
        for (const auto& [key, source] : file_sources(said)) {
            for (const auto& [old_key, old] : file_sources(before)) {
                if (old->file == source->file) kept[key] = old->contents;
            }
        }
    } catch (const InputError&) {
        // The full reading says it again, with its line.
    }
    return read_scenario(text.toml, "The text", {}, text.folder, kept);
}

}  // namespace spinodal

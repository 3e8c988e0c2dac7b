#include "engine/model/scenario/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/support/text/spelling.hpp"

namespace spinodal {
namespace {

constexpr std::size_t longest_list = 100'000;

/// One overload per type of slot.
class Store {
public:
    explicit Store(const Key& key) : key_(key) {}

    void operator()(const toml::node& node, double& slot) const {
        if (!node.is_number()) wrong_type(node, "a number");
        slot = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.value_or(0.0);
        const Bounds& bounds = key_.bounds;
        if (!std::isfinite(slot)) fail("must be a finite number");
        if (bounds.above && slot <= bounds.least)
            fail(fmt::format("must be more than {}, not {}", bounds.least, slot));
        if (slot < bounds.least) fail(fmt::format("must be at least {}, not {}", bounds.least, slot));
        if (slot > bounds.most) fail(fmt::format("must be at most {}, not {}", bounds.most, slot));
    }

    void operator()(const toml::node& node, std::optional<double>& slot) const {
        (*this)(node, slot.emplace());
    }

    void operator()(const toml::node& node, std::int64_t& slot) const {
        constexpr double exact_in_a_double = 0x1p53;
        double number = 0;
        (*this)(node, number);
        if (!node.is_integer() && (number != std::round(number) || std::abs(number) > exact_in_a_double)) {
            fail(fmt::format("must be a whole number, not {}", number));
        }
        slot = node.is_integer() ? node.as_integer()->get() : static_cast<std::int64_t>(number);
    }

    void operator()(const toml::node& node, bool& slot) const {
        if (!node.is_boolean()) wrong_type(node, "true or false");
        slot = node.as_boolean()->get();
    }

    void operator()(const toml::node& node, Drawing& slot) const { store_table(node, keys_of(slot)); }
    void operator()(const toml::node& node, Suggestion& slot) const { store_table(node, keys_of(slot)); }

    template <typename Item>
    void operator()(const toml::node& node, std::vector<Item>& slot) const {
        if (!node.is_array()) wrong_type(node, "a list in square brackets");
        if (const std::size_t count = node.as_array()->size(); count > longest_list)
            fail(fmt::format("has {} entries, and a list has at most {}", count, longest_list));
        slot.clear();
        for (const toml::node& item : *node.as_array()) (*this)(item, slot.emplace_back());
    }

    void operator()(const toml::node& node, std::string& slot) const {
        if (const double end = node.value_or(0.0); std::isinf(end) && key_.path.ends_with(".bounds")) {
            slot = fmt::format("{}", end);
        } else if ((key_.formula || key_.has_numeric_choices()) && node.is_number()) {
            double number = 0;
            (*this)(node, number);
            slot = key_.formula ? fmt::format("{}", number) : choice(fmt::format("{}", number));
        } else if (!node.is_string()) {
            wrong_type(node, key_.formula ? "a number, or a formula in quotes" : "text in quotes");
        } else {
            slot = key_.choices.empty() ? node.as_string()->get() : choice(node.as_string()->get());
        }
    }

    /// One text, or a list of them.
    void operator()(const toml::node& node, std::vector<std::string>& slot) const {
        if (node.is_array()) {
            operator()<std::string>(node, slot);
        } else {
            slot.resize(1);
            (*this)(node, slot.front());
        }
    }

    void operator()(const toml::node& node, Source& slot) const {
        slot = {};
        if (!node.is_table()) {
            if (!key_.formula)
                fail("names a file, as in { file = \"phases.tif\" }. A formula belongs under [definitions]");
            (*this)(node, slot.formula);
            return;
        }
        for (const auto& [name, item] : *node.as_table()) store_file_option(std::string(name), item, slot);
        if (slot.file.empty()) fail("name a file as { file = \"start.png\" }");
        if (slot.has_threshold() && !slot.levels.empty()) fail("takes a threshold or levels, but not both");
    }

    void operator()(const toml::node& node, Table& slot) const {
        slot = {slot.name};
        if (node.is_table()) return (*this)(node, slot.source);
        if (!node.is_array() || node.as_array()->empty())
            fail(R"(is a list such as [1, 2], a matrix such as [[0, 1], [1, 0]], or { file = "chi.csv" })");
        if (!node.as_array()->front().is_array()) return (*this)(node, slot.entries);
        std::vector<std::vector<double>> rows;
        (*this)(node, rows);
        slot.columns = rows[0].size();
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (rows[i].empty() || rows[i].size() != slot.columns)
                fail(fmt::format("row {} has {} entries, and all rows need the same number", i + 1,
                                 rows[i].size()));
            slot.entries.insert(slot.entries.end(), rows[i].begin(), rows[i].end());
        }
    }

    void operator()(const toml::node& node, Formulas& slot) const {
        slot = {};
        if (node.is_array()) {
            (*this)(node, slot.list);
        } else if (node.is_table()) {
            for (const auto& [name, item] : *node.as_table())
                (*this)(item, slot.table.emplace_back(Definition{std::string(name), ""}).formula);
        } else {
            return (*this)(node, slot.formula);
        }
        if (slot.is_single()) fail("is empty. Give a formula, or a list or a table of them");
    }

    void operator()(const toml::node& node, Wall& slot) const {
        slot = {};
        if (node.value_or(std::string("?")).empty() || (node.is_table() && node.as_table()->empty())) return;
        node.is_array() ? (*this)(node, slot.parts) : (*this)(node, slot.parts.emplace_back());
        for (std::size_t i = 0; i + 1 < slot.parts.size(); ++i) {
            if (slot.parts[i].where.empty())
                fail("each of its parts but the last needs 'where', or it would hide the others");
        }
    }

    void operator()(const toml::node& node, Wall::Part& slot) const {
        const toml::table* table = node.as_table();
        if (table == nullptr || table->size() != (table->contains("where") ? 2U : 1U))
            fail(
                R"help(takes one of { angle = 60 }, { energy = "-h * c" }, { value = 1 }, { flux = 0.01 } and { potential = 0 }, and perhaps 'where')help");
        const std::vector<std::string> kinds(Wall::kinds.begin(), Wall::kinds.end());
        for (const auto& [name, item] : *table) {
            const auto kind = std::ranges::find(kinds, name.str());
            if (name != "where" && kind == kinds.end())
                fail(fmt::format("unknown key '{}'. Choose from: {}", name.str(), listed(kinds)));
            if (name != "where") slot.kind = static_cast<Wall::Kind>(kind - kinds.begin());
            (*this)(item, name == "where" ? slot.where : slot.formula);
        }
    }

    void operator()(const toml::node& node, Parameter& slot) const {
        if (!node.is_table()) {
            store_number_or_schedule(node, slot);
            return;
        }
        for (const auto& [name, item] : *node.as_table()) {
            if (name == "value") {
                store_number_or_schedule(item, slot);
            } else if (name == "min" || name == "max") {
                (*this)(item, name == "min" ? slot.min : slot.max);
            } else if (name == "help") {
                (*this)(item, slot.help);
            } else {
                fail(fmt::format("unknown key '{}'. Did you mean {}?", name.str(),
                                 nearest(name.str(), {"value", "min", "max", "help"})));
            }
        }
    }

private:
    void store_table(const toml::node& node, const std::vector<Key>& members) const {
        std::vector<std::string> names;
        std::ranges::transform(members, std::back_inserter(names), &Key::path);
        const auto store_member = [&](const std::string& name, const toml::node& value) {
            const auto member = std::ranges::find(members, name, &Key::path);
            if (member == members.end())
                fail(fmt::format("unknown key '{}'. Did you mean {}?", name, nearest(name, names)));
            try {
                store_value(*member, value);
            } catch (const KeyError& error) {
                fail(error.what());
            }
        };
        if (!node.is_table()) return store_member(names.front(), node);
        for (const auto& [name, item] : *node.as_table()) store_member(std::string(name), item);
        if (!node.as_table()->contains(names.front()))
            fail(fmt::format("each entry needs '{}'", names.front()));
    }

    std::string choice(const std::string& typed) const {
        std::string word = lower_case(typed);
        if (std::ranges::count(key_.choices, word) > 0) return word;
        if (key_.takes_more || (key_.may_be_empty && typed.empty())) return typed;
        fail(fmt::format("\"{}\" is not a choice. Choose from: {}", typed, listed(key_.choices)));
    }

    void store_file_option(const std::string& name, const toml::node& node, Source& slot) const {
        if (name == "file") {
            slot.file = node.value_or("");
        } else if (name == "field") {
            if (!node.is_integer() && !node.is_string())
                wrong_type(node, "a field's name in quotes, or its number");
            slot.reading.field = node.value_or(std::to_string(node.value_or(0)));
        } else if (name == "decimal") {
            slot.reading.decimal = lower_case(node.value_or(""));
            if (slot.reading.decimal != "point" && slot.reading.decimal != "comma")
                fail(R"(decimal is "point" or "comma")");
        } else if (name == "size") {
            (*this)(node, slot.reading.size);
        } else if (name == "type") {
            slot.reading.type = lower_case(node.value_or(""));
            if (std::ranges::count(raw_types(), slot.reading.type) == 0)
                fail("type is one of: " + listed(raw_types()));
        } else if (name == "label") {
            node.is_array() ? (*this)(node, slot.labels) : (*this)(node, slot.labels.emplace_back());
        } else if (name == "crop") {
            (*this)(node, slot.crop);
        } else if (name == "blur") {
            (*this)(node, slot.blur);
            if (slot.blur < 0 || slot.blur > 100) fail("blur is from 0 to 100 pixels");
        } else if (name == "threshold") {
            slot.finds_threshold = lower_case(node.value_or("")) == "auto";
            if (!slot.finds_threshold) (*this)(node, slot.threshold);
        } else if (name == "levels" || name == "range") {
            std::vector<double>& ends = name == "range" ? slot.range : slot.levels;
            (*this)(node, ends);
            if (ends.size() != 2) fail(name + " needs two numbers, such as [0, 1]");
        } else {
            fail(fmt::format("unknown key '{}'. Did you mean {}?", name,
                             nearest(name, {"file", "field", "decimal", "size", "type", "crop", "label",
                                            "blur", "threshold", "levels", "range"})));
        }
    }

    void store_number_or_schedule(const toml::node& node, Parameter& slot) const {
        slot.schedule = node.value_or("");
        slot.value = 0;
        if (slot.schedule.empty()) (*this)(node, slot.value);
    }

    [[noreturn]] void wrong_type(const toml::node& node, const std::string& wanted) const {
        std::string found = "a date or a time";
        if (node.is_string()) found = fmt::format("the text \"{}\"", node.as_string()->get());
        if (node.is_number()) found = "a number";
        if (node.is_boolean()) found = "true or false";
        if (node.is_array()) found = "a list";
        if (node.is_table()) found = "a table";
        fail(fmt::format("expected {}, but found {}", wanted, found));
    }

    [[noreturn]] void fail(const std::string& problem) const { throw KeyError(key_.path, problem); }

    const Key& key_;
};

}  // namespace

void store_value(const Key& key, const toml::node& value) {
    std::visit([&](auto* slot) { Store{key}(value, *slot); }, key.slot);
}

}  // namespace spinodal

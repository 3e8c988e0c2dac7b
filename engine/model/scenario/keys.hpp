#pragma once

#include <cctype>
#include <limits>
#include <optional>
#include <string_view>
#include <variant>

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// What a change of a key does to a run in progress.
enum class Effect {
    none,     ///< It concerns the display alone.
    stops,    ///< It moves the times that steps land on, or changes what their rows hold.
    live,     ///< It holds from the next step.
    rebuild,  ///< It needs new kernels; the field carries over.
    restart   ///< It shapes the initial field, so it shows at the next reset.
};

/// The bounds of a number, or of each number in a list.
struct Bounds {
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
    bool above = false;  ///< `least` itself is not allowed.
};

/// The one description of a key, from which the reader, the writer, the panels and their errors derive.
struct Key {
    using Slot = std::variant<std::string*, std::int64_t*, std::optional<double>*, std::vector<std::int64_t>*,
                              std::vector<double>*, std::vector<std::vector<double>>*,
                              std::vector<std::string>*, Parameter*, Table*, Source*, Formulas*, Wall*, bool*,
                              std::vector<Drawing>*, std::vector<Suggestion>*>;

    std::string path;
    Slot slot;  ///< The member of the scenario that holds the value.
    Effect effect = Effect::live;
    std::string label = {};
    std::string help = {};
    Bounds bounds = {};
    std::vector<std::string> choices = {};
    bool formula = false;     ///< The text is a formula, and a bare number serves as one.
    bool takes_more = false;  ///< Text beyond the choices is allowed too, and complete() judges it.

    bool may_be_empty = false;  ///< Empty text unsets it, although that is none of its choices.

    /// Whether some of its choices are numbers, which need no quotes.
    bool has_numeric_choices() const {
        return std::ranges::any_of(choices, [](const std::string& choice) {
            return std::isdigit(static_cast<unsigned char>(choice[0])) != 0;
        });
    }
};

/// Every key of this scenario, in the order of a file. The slots point into `scenario`. With `only`, it
/// leaves out the keys of each parameter, definition, field and the like that has another name.
std::vector<Key> keys_of(Scenario& scenario, std::optional<std::string_view> only = {});

/// Its last ones, which are those of [figure] and [presentation].
std::vector<Key> publishing_keys(Scenario& scenario);
/// The keys of a table within a list. Where only the first is set, its value may stand for the table.
std::vector<Key> keys_of(Drawing& drawing);
std::vector<Key> keys_of(Suggestion& suggestion);

std::vector<std::string> colormap_names();

/// Throws a KeyError that names the nearest key there is.
Key find_key(Scenario& scenario, const std::string& path);

/// The text of every formula in it.
std::vector<std::string> formulas_of(Scenario scenario);
/// Whether some formula of the scenario holds that name.
bool is_mentioned(const Scenario& scenario, const std::string& name);

std::string field_key(const Field& field, const std::string& name);
std::string wall_key(const Field& field, std::size_t wall);
std::string definition_key(const Definition& definition);
std::string table_key(const Table& table);
std::string map_key(const Map& map);
std::string measure_key(const Definition& measure);
std::string parameter_key(const Parameter& parameter);

}  // namespace spinodal

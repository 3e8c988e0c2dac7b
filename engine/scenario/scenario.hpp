#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/scenario/grid.hpp"
#include "engine/scenario/source.hpp"

namespace spinodal {

struct Parameter {
    std::string name;
    double value = 0;
    std::optional<double> min;  ///< The ends of its slider.
    std::optional<double> max;
    std::string help;
    std::string schedule = {};  ///< A formula of the time, in place of the value.

    bool operator==(const Parameter&) const = default;
};

/// A name for a part of a formula.
struct Definition {
    std::string name;
    std::string formula;

    bool operator==(const Definition&) const = default;
};

/// The cubic elastic constants, as formulas; empty without elasticity.
struct Elasticity {
    std::string c11;
    std::string c12;
    std::string c44;

    bool operator==(const Elasticity&) const = default;
};

/// Labels only: no number is converted.
struct Units {
    std::string length;
    std::string time;
    std::string energy;

    /// Those that are set, with the names of their quantities.
    std::vector<std::pair<std::string, std::string>> named() const;
    bool operator==(const Units&) const = default;
};

/// One formula, one along each axis, or the field's row of an Onsager matrix, by the other fields' names.
struct Mobility {
    std::string formula = "1";
    std::vector<std::string> axes = {};
    std::vector<Definition> row = {};

    /// Whichever it has.
    std::vector<std::string> formulas() const;
    bool operator==(const Mobility&) const = default;
};

/// Each coefficient is the text of a formula, which may be a plain number.
struct Field {
    std::string name;
    std::string rate = {};   ///< Empty for a gradient flow.
    std::string kappa = {};  ///< Empty for the default.
    Mobility mobility = {};
    std::string source = {};
    std::string order = "1";
    std::string kT = "0";
    std::string long_range = "0";
    std::string misfit = "0";
    Source initial;

    const char* default_kappa() const { return rate.empty() ? "1" : "0"; }
    bool operator==(const Field&) const = default;
};

/// Everything that defines a run. Files, --set, the panels and the exports all read and write this value,
/// through the descriptions in keys.hpp.
struct Scenario {
    std::int64_t format = 1;
    std::string title;
    std::string description;

    std::vector<std::int64_t> size;
    std::vector<double> length;
    std::vector<double> origin;
    std::vector<std::string> boundary{"periodic"};  ///< One for all axes, or one each.
    Source mask;
    Units units;

    std::vector<Parameter> parameters;
    std::vector<Definition> definitions;
    std::string free_energy;
    std::optional<double> log_floor;
    std::vector<Field> fields;
    Elasticity elasticity;
    std::vector<Definition> measures;

    std::optional<double> end;
    std::string scheme = "auto";
    std::optional<double> step;
    std::optional<double> tolerance;
    std::optional<double> stabilizer;
    std::int64_t newton_iterations = 8;
    std::optional<double> newton_tolerance;
    std::int64_t cg_iterations = 500;
    std::optional<double> cg_tolerance;
    std::int64_t seed = 1;

    std::string backend = "auto";
    std::string tuning;
    std::string precision = "auto";
    std::string dealias = "none";

    std::vector<double> output_times;
    std::vector<std::vector<double>> probes;
    std::vector<std::string> output_fields;
    std::optional<double> checkpoint_seconds;

    std::vector<double> fit;  ///< The first and last time of a power law; empty for the last decade.
    std::optional<double> bulk_energy;
    std::optional<double> droplet_threshold;
    std::string droplet_phase = "minority";

    std::string colormap = "viridis";
    std::optional<double> speed;
    std::string show = "field";
    std::string shown_field;  ///< Empty for the first.
    std::string style = "slice";
    std::optional<double> timeline_memory;  ///< In MiB.

    static constexpr std::size_t most_fields = 8;
    static constexpr double default_checkpoint_seconds = 30;
    static constexpr double default_timeline_memory = 512;

    std::vector<std::string> field_names() const;
    /// The place of the field that the view picks.
    std::size_t shown_index() const;
    bool has_wall(std::size_t axis) const { return boundary[boundary.size() == 1 ? 0 : axis] == "no-flux"; }
    bool has_fixed_step() const { return step && !tolerance; }
    /// Dealiasing keeps the modes below N over this; 0 keeps all.
    int dealias_divisor() const { return dealias == "half" ? 4 : dealias == "two-thirds" ? 3 : 0; }

    bool operator==(const Scenario&) const = default;
};

/// A fault that belongs to one key, so that a file can name its line and a panel its control.
class KeyError : public InputError {
public:
    KeyError(const std::string& key, const std::string& problem)
        : InputError(key + ": " + problem), key_(key), problem_(problem) {}

    const std::string& key() const { return key_; }
    const std::string& problem() const { return problem_; }

private:
    std::string key_;
    std::string problem_;
};

/// The mask and the initial fields that come from files, with their keys.
std::vector<std::pair<std::string, Source*>> file_sources(Scenario& scenario);

/// The values of such a source. Throws a KeyError for that key.
Raster values_of(const std::string& key, const Source& source);

Grid grid_of(const Scenario& scenario);

}  // namespace spinodal

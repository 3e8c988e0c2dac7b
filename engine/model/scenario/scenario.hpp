#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/scenario/drawing.hpp"
#include "engine/model/scenario/grid.hpp"
#include "engine/model/scenario/source.hpp"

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

    /// Of a name such as "h(u, v)": what stands before the brackets, and the names within them.
    std::string stem() const;
    std::vector<std::string> arguments() const;

    bool operator==(const Definition&) const = default;
};

/// An array that formulas use by its name.
struct Map {
    std::string name;
    Source source;

    bool operator==(const Map&) const = default;
};

/// A list or a matrix of numbers, whose entries formulas use by their indices.
struct Table {
    std::string name;
    std::vector<double> entries = {};  ///< Row by row.
    std::size_t columns = 0;           ///< 0 for a list.
    /// Where the entries are yet to be read from. A complete scenario holds them in place.
    Source source = {};

    static constexpr std::size_t most_entries = 1 << 20;
    std::size_t rows() const { return entries.size() / std::max<std::size_t>(columns, 1); }
    /// Whether each entry is a symbol of the equations, as a parameter is. Those of a larger table are
    /// constants.
    bool has_symbols() const { return entries.size() <= 1 << 14; }

    bool operator==(const Table&) const = default;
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

/// One formula, a list of them, or a table. A mobility has one along each axis, or its row of an Onsager
/// matrix by the fields' names. A tensor has its components.
struct Formulas {
    std::string formula = {};
    std::vector<std::string> list = {};
    std::vector<Definition> table = {};

    /// Whichever it has.
    std::vector<std::string> all() const;
    bool is_single() const { return list.empty() && table.empty(); }
    bool is_set() const { return !formula.empty() || !is_single(); }
    bool operator==(const Formulas&) const = default;
};

/// The elastic constants, and the load. All are empty without elasticity.
struct Elasticity {
    std::string c11;
    std::string c12;
    std::string c44;
    std::string stiffness;  ///< The name of a table, in place of those three.
    Formulas angles;
    Formulas stress;
    Formulas strain;
    std::string pressure;  ///< On the edge of a mask.

    bool is_set() const { return !c11.empty() || !stiffness.empty(); }
    bool is_cubic() const { return stiffness.empty() && !angles.is_set(); }
    bool operator==(const Elasticity&) const = default;
};

/// All are formulas. There is no flow without a viscosity.
struct Flow {
    std::string viscosity;
    std::string density;
    std::string drag;
    std::string force;
    std::string initial;
    /// One for all walls, or a table by their names: "no-slip", "slip", "open" or a velocity.
    Formulas walls = {"no-slip"};

    bool is_set() const { return !viscosity.empty(); }
    /// Navier-Stokes flow, as opposed to Stokes flow.
    bool has_inertia() const;
    /// What it does at the wall with that number.
    std::string wall(std::size_t number) const;
    bool has_open_wall() const { return std::ranges::count(walls.all(), "open") > 0; }
    /// Whether they are all at rest, shut and alike.
    bool has_plain_walls() const { return walls.formula == "no-slip" || walls.formula == "slip"; }
    bool operator==(const Flow&) const = default;
};

/// What a field does at one wall.
struct Wall {
    enum class Kind { angle, energy, value, flux, potential };
    static constexpr std::array kinds{"angle", "energy", "value", "flux", "potential"};
    /// A wall's number is twice its axis, plus 1 for the upper end.
    static constexpr std::array<const char*, 7> names{"x_low", "x_high", "y_low", "y_high",
                                                      "z_low", "z_high", "mask"};
    static constexpr int mask = 6;

    struct Part {
        Kind kind = Kind::value;
        std::string formula;
        /// It holds where this is above 0; without one, wherever no earlier part does.
        std::string where = {};

        bool operator==(const Part&) const = default;
    };
    std::vector<Part> parts;

    bool is_set() const { return !parts.empty(); }
    bool has(Kind kind) const { return std::ranges::count(parts, kind, &Part::kind) > 0; }
    bool operator==(const Wall&) const = default;
};

/// One [fields.…] table. Each coefficient is the text of a formula, which may be a plain number.
struct Field {
    std::string name;
    std::optional<double> count = {};       ///< With one, it stands for a family of fields.
    std::optional<double> slot_count = {};  ///< The members that a sparse family keeps at each point.
    bool is_uniform = false;
    std::string rate = {};  ///< This and the next two are empty for a gradient flow.
    std::string solve = {};
    std::string update = {};
    std::vector<std::string> bounds = {};
    std::string total = {};
    std::string monotone = {};
    std::string kappa = {};  ///< Empty for that of default_kappas().
    Formulas mobility = {"1"};
    std::string source = {};
    std::string order = "1";
    std::string kT = "0";
    std::string long_range = "0";
    Formulas misfit = {"0"};
    Source initial = {};
    std::array<Wall, Wall::names.size()> walls = {};

    /// A larger family is sparse.
    static constexpr int most_dense_members = 128;
    static constexpr int most_slots = 64;
    bool is_sparse() const { return count > most_dense_members; }
    /// The fields that a run has for it.
    int stored() const { return static_cast<int>(is_sparse() ? slot_count.value_or(1) : count.value_or(1)); }
    bool is_limited() const { return !bounds.empty() || !total.empty() || !monotone.empty(); }
    bool is_gradient_flow() const { return rate.empty() && solve.empty() && update.empty(); }
    bool has_wall(Wall::Kind kind) const {
        return std::ranges::any_of(walls, [&](const Wall& wall) { return wall.has(kind); });
    }
    bool operator==(const Field&) const = default;
};

/// One field of a run. It points into its scenario.
struct RunField {
    std::string name;
    /// Its keys. A member of a family has the family's, unless a table has its own name.
    const Field* table = nullptr;
    const Field* family = nullptr;
    int number = 0;  ///< In the family, from 1. In a sparse one, that of its slot.
    int axis = -1;   ///< Of a component of the velocity.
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
    std::string coordinates = "cartesian";
    Source mask;
    std::string surface;
    std::string derivatives = "auto";
    Units units;

    std::vector<Parameter> parameters;
    std::vector<Table> tables;
    std::vector<Map> maps;
    std::vector<Definition> definitions;
    std::string free_energy;
    std::vector<Field> fields;  ///< The tables. A run has run_fields().
    Flow flow;
    Elasticity elasticity;
    std::vector<Definition> measures;

    std::optional<double> end;
    std::string stop;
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

    std::vector<double> output_times;  ///< With the next three, see output_times.hpp.
    std::optional<double> output_every;
    std::optional<double> output_per_decade;
    std::optional<double> output_from;
    std::vector<std::string> morphology;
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
    std::vector<std::string> beside;
    std::optional<double> contours;
    std::string vectors;
    std::string vector_style = "arrows";
    std::string style = "slice";
    std::optional<double> level;
    std::optional<double> timeline_memory;  ///< In MiB.
    std::vector<Drawing> looks;
    std::vector<std::string> mirror;

    FigureLayout figure;
    std::vector<std::string> presented_sliders;
    std::vector<Suggestion> suggestions;

    static constexpr std::size_t most_fields = 128;
    static constexpr std::size_t most_beside = 3;
    static constexpr double default_checkpoint_seconds = 30;

    /// With each family spelled out. The velocity comes last, where it has inertia or is all that there is.
    std::vector<RunField> run_fields() const;
    std::vector<std::string> field_names() const;
    std::size_t field_count() const { return run_fields().size(); }
    /// The table of that name, which is added if it is new. That of a member starts as a copy of its
    /// family's.
    Field& table_for(const std::string& name);
    /// Whether a run may store more than its fields.
    bool has_outputs() const { return !output_fields.empty() || flow.is_set() || sparse_family() != nullptr; }
    /// Null where there is none.
    const Field* sparse_family() const;
    /// The numbers that formulas have as symbols, after the fields and before the time: the parameters, and
    /// then the entries of the tables that have symbols.
    std::vector<double> values() const;
    std::vector<std::string> value_names() const;
    int value_count() const;
    /// The columns that a run adds to its measures for each family: the number of grains, and their sizes.
    std::vector<std::string> grain_columns() const;
    /// The places of the fields whose output.morphology is recorded. Families and velocities have none.
    std::vector<std::size_t> shaped_fields() const;
    /// The columns of its measures, then those of its grains, and then those of its morphology.
    std::vector<std::string> measure_columns() const;
    /// The place of the field that the view picks.
    std::size_t shown_index() const;
    /// Whether the view draws a family as a whole and picks no member, so that its spectrum is their sum.
    bool is_shown_family() const {
        return show == "composite" && shown_field.empty() && !fields.empty() && fields.front().count;
    }
    /// Whether x is a radius.
    bool is_radial() const { return coordinates != "cartesian"; }
    /// Whether the domain may leave out cells of the box.
    bool has_outside() const { return mask.is_set() || !surface.empty(); }
    /// The key that makes the domain other than a plain box; empty where there is none.
    std::string shaping_key() const {
        return !surface.empty() ? "grid.surface"
               : mask.is_set()  ? "grid.mask"
               : is_radial()    ? "grid.coordinates"
                                : "";
    }

    bool has_wall(std::size_t axis) const {
        return (axis == 0 && is_radial()) || boundary[boundary.size() == 1 ? 0 : axis] == "no-flux";
    }
    /// Whether the domain has the wall with that number.
    bool touches(std::size_t wall) const {
        if (wall == 0 && is_radial() && (origin.empty() || origin[0] == 0)) return false;  // The axis.
        return wall == Wall::mask ? mask.is_set() : wall / 2 < size.size() && has_wall(wall / 2);
    }
    /// Whether the view draws the whole of a 3D grid, and not one slice.
    bool is_shown_solid() const { return size.size() == 3 && style != "slice"; }
    /// The order of the stencils that `derivatives` names, or 0 for spectral ones. None for "auto".
    std::optional<int> named_order() const {
        return derivatives == "auto" ? std::nullopt
                                     : std::optional(derivatives == "spectral" ? 0 : std::stoi(derivatives));
    }
    void name_order(int order) { derivatives = order == 0 ? "spectral" : std::to_string(order); }
    bool has_fixed_step() const { return step && !tolerance; }
    /// Dealiasing keeps the modes below N over this; 0 keeps all.
    int dealias_divisor() const { return dealias == "half" ? 4 : dealias == "two-thirds" ? 3 : 0; }

    bool operator==(const Scenario&) const = default;
};

/// Whether a run can take its fields along from one scenario to the other. The slots of a sparse family may
/// differ.
bool carries_over(const Scenario& before, const Scenario& after);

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

/// The maps, the tables, the mask and the initial fields that come from files, with their keys.
std::vector<std::pair<std::string, Source*>> file_sources(Scenario& scenario);

/// The values of such a source. Throws a KeyError for that key.
Raster values_of(const std::string& key, const Source& source);

Grid grid_of(const Scenario& scenario);

/// "spectral derivatives" for the order 0, and else as in "stencils of order 6".
std::string derivatives_text(int order);

}  // namespace spinodal

#include "engine/model/reading/completion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "engine/model/formula/parser.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/reading/default_kappa.hpp"
#include "engine/model/reading/subjects.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/model/scenario/output_times.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/spelling.hpp"
#include "engine/support/text/unicode.hpp"

namespace spinodal {
namespace {

constexpr std::string_view axis_names = "xyz";

void require(bool holds, const std::string& key, const std::string& problem) {
    if (!holds) throw KeyError(key, problem);
}

void load_files(Scenario& scenario, const Communicator& communicator) {
    for (const auto& [key, source] : file_sources(scenario)) {
        source->file = std::filesystem::absolute(source->file).lexically_normal().string();
        require(is_utf8(source->file), key,
                source->file +
                    " is not a name in UTF-8, so it could not be saved. Rename the file or its folder");
        try {
            if (!source->contents.bytes)
                source->contents =
                    communicator.size() > 1 && source->is_plain() && key.starts_with("fields.") &&
                            std::ranges::none_of(scenario.fields,
                                                 [&, own = source](const Field& field) {
                                                     return field.count && &field.initial == own;
                                                 })
                        ? Contents::of(source->file, scenario.size, communicator)
                        : Contents::of(source->file);
        } catch (const InputError& error) {
            throw KeyError(key, error.what());
        }
        if (const auto& share = source->contents.share; share && share->planes)
            scenario.size = share->planes->size;
        if (!scenario.size.empty() || key.starts_with("tables.")) continue;
        const Raster raster = values_of(key, *source);
        scenario.size.assign(raster.size.begin(), raster.size.begin() + raster.axes);
    }
}

/// The entries of a file take its place.
void fill_tables(Scenario& scenario) {
    for (Table& table : scenario.tables) {
        const std::string key = table_key(table);
        if (table.source.is_set()) {
            Raster raster = values_of(key, table.source);
            require(raster.size[2] == 1, key,
                    table.source.file + " has three axes, and a table has one or two");
            require(std::ranges::all_of(raster.values, [](double entry) { return std::isfinite(entry); }),
                    key, table.source.file + " has an entry that is empty, or no finite number");
            table = {table.name, std::move(raster.values),
                     raster.size[0] > 1 && raster.size[1] > 1 ? raster.size[0] : 0};
        }
        require(table.entries.size() <= Table::most_entries && table.rows() <= 100'000, key,
                fmt::format("a table has at most {} entries, and 100000 rows", Table::most_entries));
    }
}

/// Grains that are few cells wide reach into more of their neighbours.
double default_slots(const Scenario& scenario, double count) {
    const auto axes = static_cast<double>(std::clamp<std::size_t>(scenario.size.size(), 1, 3));
    const double width = std::pow(
        std::accumulate(scenario.size.begin(), scenario.size.end(), 1.0, std::multiplies<double>()) / count,
        1 / axes);
    return 2 + 2 * axes * (width >= 16 ? 1 : width >= 8 ? 1.5 : 2.5);
}

void check_grid(const Scenario& scenario) {
    const std::size_t axes = scenario.size.size();
    require(axes > 0, "grid.size", "is missing. Give the points per axis, such as size = [256, 256]");
    require(axes <= 3, "grid.size", fmt::format("has {} axes; a grid has one, two or three", axes));
    const std::string per_axis = fmt::format("needs one number per axis, and grid.size has {}", axes);
    require(scenario.length.size() == axes, "grid.length", per_axis);
    require(scenario.origin.size() == axes, "grid.origin", per_axis);

    const std::vector<std::string>& boundary = scenario.boundary;
    require(boundary.size() == 1 || boundary.size() == axes, "grid.boundary",
            fmt::format("needs one choice for all axes or one for each, and grid.size has {}", axes));

    for (const auto& probe : scenario.probes) {
        require(probe.size() == axes, "output.probes", "each point " + per_axis);
        for (std::size_t axis = 0; axis < axes; ++axis) {
            const double low = scenario.origin[axis];
            const double high = low + scenario.length[axis];
            require(probe[axis] >= low && probe[axis] <= high, "output.probes",
                    fmt::format("{} = {} lies outside the box, which spans {} to {}", axis_names[axis],
                                probe[axis], low, high));
        }
    }
}

void check_geometry(const Scenario& scenario) {
    const std::size_t axes = scenario.size.size();
    require(scenario.surface.empty() || axes == 3, "grid.surface",
            fmt::format("needs a grid of three axes, and grid.size has {}", axes));
    if (!scenario.is_radial()) return;
    const bool is_axisymmetric = scenario.coordinates == "axisymmetric";
    require(
        axes == (is_axisymmetric ? 2 : 1), "grid.coordinates",
        fmt::format("\"{}\" takes {}, and grid.size has {}", scenario.coordinates,
                    is_axisymmetric ? "two axes, the radius and the height" : "one axis, the radius", axes));
    require(scenario.origin[0] >= 0, "grid.origin", "x is a radius, so it must not start below 0");
}

void check_names(const Scenario& scenario) {
    std::map<std::string, std::string> owners;
    const auto claim = [&](const std::string& key, const std::string& name, const char* owner) {
        require(
            is_formula_name(name), key,
            "formulas cannot use this name. Use letters, digits and _, start with a letter, and avoid pi");
        const auto [earlier, is_new] = owners.emplace(name, owner);
        require(is_new, key, earlier->second + " has this name; rename one of them");
    };
    for (const std::string name : {"v", "vx", "vy", "vz"}) {
        if (scenario.flow.is_set()) owners.emplace(name, "the velocity of [flow]");
    }
    for (const RunField& field : scenario.run_fields()) {
        if (field.number == 1) claim("fields." + field.family->name, field.family->name, "a field");
        if (field.axis < 0) claim("fields." + field.table->name, field.name, "a field");
    }
    for (std::size_t axis = 0; axis < scenario.size.size(); ++axis)
        owners.emplace(axis_names.substr(axis, 1), "a coordinate");
    for (const Parameter& parameter : scenario.parameters)
        claim(parameter_key(parameter), parameter.name, "a parameter");
    for (const Table& table : scenario.tables) claim(table_key(table), table.name, "a table");
    for (const Map& map : scenario.maps) claim(map_key(map), map.name, "a map");
    for (const Definition& definition : scenario.definitions) {
        const std::vector<std::string> arguments = definition.arguments();
        claim(definition_key(definition), arguments.empty() ? definition.name : definition.stem(),
              "a definition");
        require(std::ranges::all_of(arguments,
                                    [&](const std::string& name) {
                                        return is_formula_name(name) &&
                                               std::ranges::count(arguments, name) == 1;
                                    }),
                definition_key(definition), "each argument needs a name of its own, as in \"h(u, v)\"");
    }
}

void check_mobility(const Scenario& scenario, const Field& field) {
    const std::string key = field_key(field, "mobility");
    require(field.mobility.list.empty() || field.mobility.list.size() == scenario.size.size(), key,
            fmt::format("as a list it needs one entry per axis, and grid.size has {}", scenario.size.size()));
    std::vector<std::string> names = scenario.field_names();
    for (const Field& family : scenario.fields) {
        if (family.count) names.push_back(family.name);
    }
    for (const Definition& entry : field.mobility.table) {
        require(std::ranges::count(names, entry.name) > 0, key,
                fmt::format("there is no field '{}'. Choose from: {}", entry.name, listed(names)));
    }
}

void require_wall(const Scenario& scenario, std::size_t wall, const std::string& key,
                  const std::string& subject = {}) {
    require(scenario.touches(wall), key,
            subject + (wall == Wall::mask ? "there is no mask. Set grid.mask, or remove this key"
                       : wall / 2 >= scenario.size.size() ? "the grid has no such axis"
                       : scenario.has_wall(wall / 2) ? "this is the centre of the coordinates, and no wall. "
                                                       "Give grid.origin a radius above 0, or remove this key"
                                                     : "this axis is periodic, so it has no wall. Set "
                                                       "grid.boundary to \"no-flux\", or remove this key"));
}

void check_walls(const Scenario& scenario, const Field& field) {
    for (std::size_t wall = 0; wall < field.walls.size(); ++wall) {
        if (field.walls.at(wall).is_set()) require_wall(scenario, wall, wall_key(field, wall));
    }
}

void check_flow_walls(const Scenario& scenario) {
    const std::vector<std::string> names(Wall::names.begin(), Wall::names.end());
    require(scenario.flow.walls.list.empty(), "flow.walls",
            R"help(takes no list, but a table such as { y_high = "vector(1, 0)" })help");
    for (const Definition& entry : scenario.flow.walls.table) {
        const auto wall = std::ranges::find(names, entry.name);
        require(wall != names.end(), "flow.walls",
                fmt::format("there is no wall '{}'. Choose from: {}", entry.name, listed(names)));
        require_wall(scenario, wall - names.begin(), "flow.walls", entry.name + ": ");
    }
    for (const std::string& text : scenario.flow.walls.all()) {
        require(
            text == "no-slip" || text == "slip" || text == "open" || text.find('(') != std::string::npos ||
                std::ranges::any_of(scenario.definitions,
                                    [&](const Definition& each) { return mentions(text, each.name); }),
            "flow.walls",
            fmt::format(
                R"help("{}" is not a choice. Choose from: no-slip, slip, open, or a velocity such as "vector(1, 0)")help",
                text));
    }
}

void check_kind(const Scenario& scenario, const Field& field) {
    require(!scenario.free_energy.empty() || !field.is_gradient_flow(), "model.free_energy",
            fmt::format("is missing. Give a formula, such as free_energy = \"(c^2 - 1)^2 / 4\", or give {} a "
                        "rate of its own",
                        field.name));
    require(field.rate.empty() || field.solve.empty(), field_key(field, "solve"),
            "a field has a rate or is solved for, but not both");
    require(field.initial.is_set() || !field.solve.empty(), field_key(field, "initial"),
            "is missing. Give a formula, such as initial = \"0.05 * noise()\"");
    require(field.update.empty() || field.solve.empty(), field_key(field, "update"),
            "a field has an update or is solved for, but not both");
    require(!field.is_uniform || !field.is_gradient_flow(), field_key(field, "uniform"),
            "needs a rate, a solve or an update, such as solve = \"mean(c) = 0.5\"");
    require(!field.is_uniform || std::ranges::none_of(field.walls, &Wall::is_set),
            field_key(field, "uniform"), "one number for the whole domain has no walls. Remove them");
    require(!field.count || *field.count == std::round(*field.count), field_key(field, "count"),
            "must be a whole number");
}

void check_limits(const Scenario& scenario, const Field& field) {
    const auto is_member = [&](const RunField& each) {
        return each.table == &field && each.family != nullptr && each.family->count > 1;
    };
    require(field.bounds.empty() || field.bounds.size() == 2, field_key(field, "bounds"),
            "needs the least and the greatest value, such as [0, 1] or [0, inf]");
    require(
        field.total.empty() || (std::ranges::any_of(scenario.run_fields(), is_member) &&
                                field.solve.empty() && !field.is_uniform),
        field_key(field, "total"),
        "is the sum of the members of a family, so it needs a count of 2 or more, and no solve or uniform");
    require(field.monotone.empty() || field.solve.empty(), field_key(field, "monotone"),
            "a solve has no memory. Keep what drives it in another field, with update = \"max(H, psi)\"");
}

void check_sparse(const Scenario& scenario, const Field& field) {
    require(!field.slot_count || (field.is_sparse() && *field.slot_count == std::round(*field.slot_count)),
            field_key(field, "slots"), "is a whole number, and belongs to a field with a count over 128");
    if (!field.is_sparse()) return;
    const std::string key = field_key(field, "count");
    require(&field == scenario.sparse_family(), key, "only one family may have more than 128 members");
    require(field.solve.empty() && !field.is_uniform, key,
            "a family that is solved for, or uniform, has at most 128 members");
}

void check_fields(const Scenario& scenario) {
    require(!scenario.fields.empty() || scenario.flow.is_set(), "fields",
            "there is none. Add a table such as [fields.c] with initial = \"0.05 * noise()\"");
    if (scenario.field_count() > Scenario::most_fields)
        throw KeyError("fields." + scenario.fields.back().name,
                       fmt::format("a scenario has at most {} fields", Scenario::most_fields));
    for (const Field& field : scenario.fields) {
        check_kind(scenario, field);
        check_limits(scenario, field);
        check_sparse(scenario, field);
        check_mobility(scenario, field);
        check_walls(scenario, field);
    }
    const std::vector<std::string> names = scenario.field_names();
    require(scenario.shown_field.empty() || std::ranges::count(names, scenario.shown_field) > 0, "view.field",
            fmt::format("there is no field '{}'. Choose from: {}", scenario.shown_field, listed(names)));
}

void check_parameters(const Scenario& scenario) {
    for (const Parameter& parameter : scenario.parameters) {
        require(!parameter.min || !parameter.max || *parameter.min < *parameter.max, parameter_key(parameter),
                "min must be less than max");
    }
}

/// Their names head columns of energy.csv.
void check_measures(const Scenario& scenario) {
    static const Pattern taken(
        "^(time|free_energy|step|dt|(newton|cg)_iterations|energy_length|changes|seeds?|(length|time|energy)_"
        "unit)$");
    static const Pattern of_field(R"(^(?:mean|min|max|length|correlation_length|probe\d+)_(.+)$)");
    const std::vector<std::string> columns = scenario.measure_columns();
    for (const Definition& measure : scenario.measures) {
        require(is_formula_name(measure.name), measure_key(measure),
                "is no fit name. Use letters, digits and _, and start with a letter");
        require(!taken.is_in(measure.name) &&
                    std::ranges::count(scenario.field_names(), of_field.group_in(measure.name)) == 0 &&
                    std::ranges::count(columns, measure.name) == 1,
                measure_key(measure), "energy.csv has a column of this name already. Choose another");
    }
}

void check_outputs(const Scenario& scenario, const EquationSystem& system) {
    std::set<std::string> stems;
    for (const std::string& name : scenario.field_names()) stems.insert(lower_case(name));
    for (const Observable& output : system.outputs) {
        require(stems.insert(lower_case(file_stem(output.name))).second, "output.fields",
                fmt::format("{} would overwrite another's file, {}.npy. Give it a name under [definitions]",
                            output.name, file_stem(output.name)));
    }
}

}  // namespace

std::string file_stem(const std::string& quantity) {
    if (is_formula_name(quantity)) return quantity;
    static const Pattern blank(R"(\s)");
    static const Pattern unfit(R"(^[-+=.]|[^\w().+^=\x80-\xff-])");
    return first_characters(unfit.replace(blank.replace(quantity, ""), "_"), 60);
}

void fill_defaults(Scenario& scenario) {
    if (scenario.length.empty()) scenario.length.assign(scenario.size.begin(), scenario.size.end());
    if (scenario.origin.empty()) scenario.origin.assign(scenario.size.size(), 0);
    std::vector<std::string>& boundary = scenario.boundary;
    if (boundary.empty()) boundary = {"periodic"};
    for (Field& field : scenario.fields) {
        if (field.is_sparse() && !field.slot_count)
            field.slot_count = default_slots(scenario, field.count.value_or(1));
    }
    if (std::ranges::count(boundary, boundary.front()) == std::ssize(boundary)) boundary.resize(1);
    if (std::ranges::any_of(scenario.fields, &std::string::empty, &Field::kappa)) {
        for (std::size_t i = 0; const std::string& kappa : default_kappas(scenario)) {
            if (std::string& own = scenario.fields[i++].kappa; own.empty()) own = kappa;
        }
    }
    auto& times = scenario.output_times;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    std::set<std::string> seen;
    std::erase_if(scenario.morphology,
                  [&](const std::string& figure) { return !seen.insert(figure).second; });
}

void complete(Scenario& scenario, const Communicator& communicator) {
    load_files(scenario, communicator);
    fill_tables(scenario);
    fill_defaults(scenario);
    check_grid(scenario);
    check_geometry(scenario);
    check_fields(scenario);
    check_flow_walls(scenario);
    check_names(scenario);
    check_parameters(scenario);
    require(scenario.fit.empty() || (scenario.fit.size() == 2 && scenario.fit[0] < scenario.fit[1]),
            "analysis.fit", "needs the first and the last time of the fit, such as [200, 2000]");
    check_output_times(scenario);
    check_measures(scenario);
    check_outputs(scenario, equations_of(scenario));
    check_views(scenario);
}

}  // namespace spinodal

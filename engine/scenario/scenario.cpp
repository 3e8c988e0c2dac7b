#include "engine/scenario/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/formula/parser.hpp"
#include "engine/scenario/keys.hpp"
#include "engine/scenario/model.hpp"

namespace spinodal {
namespace {

constexpr std::string_view axis_names = "xyz";

void require(bool holds, const std::string& key, const std::string& problem) {
    if (!holds) throw KeyError(key, problem);
}

void complete_grid(Scenario& scenario) {
    const std::size_t axes = scenario.size.size();
    require(axes > 0, "grid.size", "is missing. Give the points per axis, such as size = [256, 256]");
    require(axes <= 3, "grid.size", fmt::format("has {} axes; a grid has one, two or three", axes));
    if (scenario.length.empty()) scenario.length.assign(scenario.size.begin(), scenario.size.end());
    if (scenario.origin.empty()) scenario.origin.assign(axes, 0);
    const std::string per_axis = fmt::format("needs one number per axis, and grid.size has {}", axes);
    require(scenario.length.size() == axes, "grid.length", per_axis);
    require(scenario.origin.size() == axes, "grid.origin", per_axis);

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

void check_name(const std::string& key, const std::string& name) {
    require(is_formula_name(name), key,
            "formulas cannot use this name. Use letters, digits and _, start with a letter, and avoid pi");
}

void check_fields(const Scenario& scenario) {
    require(!scenario.free_energy.empty(), "model.free_energy",
            "is missing. Give a formula, such as free_energy = \"(c^2 - 1)^2 / 4\"");
    require(!scenario.fields.empty(), "fields",
            "there is none. Add a table such as [fields.c] with initial = \"0.05 * noise()\"");
    const Field& field = scenario.fields.back();
    require(scenario.fields.size() == 1, "fields." + field.name,
            fmt::format("this version evolves a single field, and there is already '{}'",
                        scenario.fields.front().name));
    check_name("fields." + field.name, field.name);
    require(!field.initial.empty(), field_key(field, "initial"),
            "is missing. Give a formula, such as initial = \"0.05 * noise()\"");
}

void check_parameters(const Scenario& scenario) {
    for (const Parameter& parameter : scenario.parameters) {
        const std::string key = parameter_key(parameter);
        check_name(key, parameter.name);
        require(parameter.name != scenario.fields.front().name, key,
                "a field has this name; rename one of them");
        require(parameter.name.size() > 1 || axis_names.find(parameter.name) >= scenario.size.size(), key,
                "a coordinate has this name; rename the parameter");
        require(!parameter.min || !parameter.max || *parameter.min < *parameter.max, key,
                "min must be less than max");
    }
}

}  // namespace

void complete(Scenario& scenario) {
    complete_grid(scenario);
    check_fields(scenario);
    check_parameters(scenario);
    require(!scenario.tolerance || scenario.scheme != "semi-implicit", "time.tolerance",
            "the semi-implicit scheme takes fixed steps only. Remove the tolerance, or choose another "
            "time.scheme");
    auto& times = scenario.output_times;
    std::sort(times.begin(), times.end());
    times.erase(std::unique(times.begin(), times.end()), times.end());
    model_of(scenario);
}

}  // namespace spinodal

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/inputs.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/run/study/coarsening.hpp"
#include "engine/run/study/origin.hpp"
#include "engine/run/study/statistics.hpp"
#include "engine/run/study/transport.hpp"

namespace spinodal {
namespace {

/// Along each axis: as the options say, or as the file does if they say so or it holds a simulation's grid.
std::vector<double> spacing_of(const Options& options, const Raster& raster) {
    const Calibration& own = raster.calibration;
    const auto axes = static_cast<std::size_t>(raster.axes);
    if (std::ranges::count(options.spacing, "file") > 0 ||
        (options.spacing.empty() && own.is_of_grid && own.spacing.size() == axes)) {
        if (own.spacing.size() == axes && options.spacing.size() <= 1) return own.spacing;
        throw InputError(fmt::format(
            "--spacing file: {} does not give the size of its pixels{}. Give the numbers instead.",
            options.file, own.spacing.empty() ? "" : " along every axis, but only " + own.text()));
    }
    if (options.spacing.size() > 1 && options.spacing.size() != axes)
        throw InputError(fmt::format("--spacing needs one number, or one for each axis, and {} has {}",
                                     options.file, axes));
    if (options.spacing.empty() && !own.spacing.empty())
        fmt::print(
            stderr,
            "Note: lengths are in pixels. With --spacing file they follow the file's pixel size, {}.\n",
            own.text());
    std::vector<double> spacing(axes, 1);
    for (std::size_t axis = 0; axis < axes && !options.spacing.empty(); ++axis)
        spacing[axis] = std::stod(options.spacing[axis % options.spacing.size()]);
    return spacing;
}

/// A scan does not repeat, unless the options say so.
Json transport_of(const std::shared_ptr<Context>& context, const FieldValues& field, const Options& options) {
    Json result = Json::object();
    if (!options.finds_tortuosity && !options.finds_permeability) return result;
    Pores pores{field.grid, {}, options.along[0] - 'x'};
    if (pores.axis >= field.grid.axes || field.grid.size.at(pores.axis) < 3)
        throw InputError(
            fmt::format("--along {}: {} has too few points along that axis.", options.along, options.file));
    for (int axis = 0; axis < field.grid.axes; ++axis)
        pores.grid.wall.at(axis) = options.boundary != "periodic";
    pores.inside.resize(field.values.size());
    std::ranges::transform(field.values, pores.inside.begin(),
                           [](double value) { return value > 0.5 ? 1 : 0; });
    if (options.finds_tortuosity) {
        const double conductivity = relative_conductivity(context, pores);
        const double porosity = static_cast<double>(std::ranges::count(pores.inside, 1)) /
                                static_cast<double>(pores.inside.size());
        result["relative_conductivity"] = conductivity;
        result["tortuosity"] = conductivity > 0 ? Json(porosity / conductivity) : Json();
    }
    if (options.finds_permeability) result["permeability"] = permeability(context, pores);
    return result;
}

Json statistics_of(const DeviceField& field, const Options& options, const Scenario& settings) {
    return statistics(field, options.threshold ? options.threshold : settings.droplet_threshold,
                      options.phase.empty() ? settings.droplet_phase : options.phase, printer());
}

Json analyze_picture(const Options& options, const ContextOnDemand& context) {
    if (!options.overrides.empty()) throw InputError("--set is for checkpoints.");
    const Source source{.file = options.file,
                        .reading = {options.field, options.decimal, options.raw_size, options.raw_type},
                        .crop = options.crop,
                        .labels = options.labels,
                        .blur = options.blur,
                        .contents = Contents::of(options.file)};
    Raster raster = source.decoded();
    const std::optional<Scenario> run = scenario_behind(options.file, raster);
    if (run) raster.calibration = calibration_of(*run);
    raster = source.prepare(std::move(raster));
    if (!raster.warning.empty()) fmt::print(stderr, "Warning: {} {}\n", options.file, raster.warning);

    const Calibration& own = raster.calibration;
    const std::vector<double> spacing = spacing_of(options, raster);
    Grid grid{.axes = raster.axes, .size = raster.size};
    for (int axis = 0; axis < grid.axes; ++axis) {
        grid.length.at(axis) = spacing[axis] * static_cast<double>(grid.size.at(axis));
        grid.wall.at(axis) = options.boundary.empty() ? own.wall.at(axis) : options.boundary == "no-flux";
    }
    Scenario settings = run.value_or(Scenario());
    if (!options.labels.empty())
        std::tie(settings.droplet_threshold, settings.droplet_phase) = std::pair(0.5, "high");

    const FieldValues field{grid, std::move(raster.values)};
    Json result = statistics_of({context(), grid, field.values}, options, settings);
    if (!options.labels.empty()) result["porosity"] = result["mean"];
    result.update(transport_of(context(), field, options));
    if (!own.spacing.empty()) result["pixel_size"] = own.spacing;
    if (!own.spacing.empty() && !own.unit.empty()) result["pixel_unit"] = own.unit;
    if (!raster.warning.empty()) result["warning"] = options.file + ' ' + raster.warning;
    return result;
}

Json analyze_checkpoint(const Options& options, const ContextOnDemand& context) {
    const bool sets_spacing = !options.spacing.empty() && options.spacing != std::vector<std::string>{"file"};
    if (sets_spacing || !options.boundary.empty() || !options.crop.empty() || options.blur > 0 ||
        !options.labels.empty())
        throw InputError(
            "--spacing, --boundary, --crop, --label and --blur are for pictures and arrays. A checkpoint has "
            "its own grid.");
    const Start start(options);
    Json result = statistics_of(start.shown_field(context()), options, start.scenario);
    const Sample& last = start.checkpoint.rows.back().sample;
    result["time"] = start.checkpoint.snapshot->time;
    if (last.time == start.checkpoint.snapshot->time) result["energy_length"] = or_null(last.energy_length);
    result["coarsening"] = Coarsening(start.scenario, start.checkpoint.rows).json();
    return result;
}

}  // namespace

void analyze_command(const Options& options) {
    const ContextOnDemand context = start_opening_context(options);
    const Json result =
        (is_checkpoint(options.file) ? analyze_checkpoint : analyze_picture)(options, context);
    if (options.json) return fmt::print("{}", json_text(result));
    for (const auto& [name, value] : result.items()) {
        const std::string text = value.is_number() ? fmt::format("{:.7g}", value.get<double>())
                                 : name == "pixel_size"
                                     ? fmt::format("{}", fmt::join(value.get<std::vector<double>>(), " × "))
                                 : value.is_string() ? value.get<std::string>()
                                                     : "none";
        if ((value.is_primitive() || name == "pixel_size") && name != "warning")
            fmt::print("{:<22}{}\n", name, text);
    }
}

}  // namespace spinodal

#include <fmt/core.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "app/inputs.hpp"
#include "engine/analysis/inspection.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/study/coarsening.hpp"

namespace spinodal {
namespace {

QJsonArray list_of(const std::vector<double>& values) {
    QJsonArray list;
    for (const double value : values) list.append(value);
    return list;
}

QJsonValue or_null(std::optional<double> value) {
    return value ? QJsonValue(*value) : QJsonValue();
}

QJsonObject json_of(const Histogram& histogram) {
    return {
        {"from", histogram.range.low}, {"to", histogram.range.high}, {"counts", list_of(histogram.counts)}};
}

Snapshot read_picture(const Options& options) {
    Raster raster = Source{.file = options.file,
                           .crop = options.crop,
                           .blur = options.blur,
                           .contents = Contents::of(options.file)}
                        .values();
    if (options.spacing.size() > 1 && std::ssize(options.spacing) != raster.axes)
        throw InputError(fmt::format("--spacing needs one number, or one for each axis, and {} has {}",
                                     options.file, raster.axes));
    Grid grid{.axes = raster.axes, .size = raster.size};
    for (int axis = 0; axis < grid.axes; ++axis) {
        const double spacing =
            options.spacing.empty() ? 1 : options.spacing[options.spacing.size() == 1 ? 0 : axis];
        grid.length.at(axis) = spacing * static_cast<double>(grid.size.at(axis));
        grid.wall.at(axis) = options.boundary == "no-flux";
    }
    return {grid, std::move(raster.values)};
}

QJsonObject statistics(const Snapshot& field, const Options& options, const Scenario& settings) {
    const Inspection found = inspect(open_context(options), field);
    const Droplets droplets =
        find_droplets(field, options.threshold ? options.threshold : settings.droplet_threshold,
                      options.phase.empty() ? settings.droplet_phase : options.phase);
    return {{"size", list_of({field.grid.size.begin(), field.grid.size.begin() + field.grid.axes})},
            {"mean", found.figures.mean},
            {"variance", found.variance},
            {"min", found.figures.min},
            {"max", found.figures.max},
            {"length", or_null(found.figures.length)},
            {"correlation_length", or_null(found.figures.correlation_length)},
            {"peak_k", or_null(found.peak_k)},
            {"threshold", droplets.threshold},
            {"droplet_phase", droplets.above ? "high" : "low"},
            {"droplet_fraction", droplets.fraction},
            {"droplets", qint64{std::ssize(droplets.volumes)}},
            {"droplet_mean_radius", droplets.mean_radius()},
            {"droplet_volumes", list_of(droplets.volumes)},
            {"droplet_radius_histogram", json_of(droplets.size_distribution())},
            {"histogram", json_of(histogram_of(field.values, 64))},
            {"structure_factor",
             QJsonObject{{"k", list_of(found.structure.k)}, {"s", list_of(found.structure.s)}}}};
}

QJsonObject analyze_checkpoint(const Options& options) {
    if (!options.spacing.empty() || !options.boundary.empty() || !options.crop.empty() || options.blur > 0)
        throw InputError(
            "--spacing, --boundary, --crop and --blur are for pictures and arrays. A checkpoint has its own "
            "grid.");
    const Start start(options);
    QJsonObject result = statistics(start.snapshot(), options, start.scenario);
    const Sample& last = start.checkpoint.rows.back().sample;
    result["time"] = start.checkpoint.moment->time;
    if (last.time == start.checkpoint.moment->time) result["energy_length"] = or_null(last.energy_length);
    result["coarsening"] = Coarsening(start.scenario, start.checkpoint.rows).json();
    return result;
}

}  // namespace

void analyze_command(const Options& options) {
    const bool of_run = is_checkpoint(options.file);
    if (!of_run && (!options.overrides.empty() || !options.field.empty()))
        throw InputError("--set and --field are for checkpoints.");
    const QJsonObject result =
        of_run ? analyze_checkpoint(options) : statistics(read_picture(options), options, {});
    if (options.json) return fmt::print("{}", QJsonDocument(result).toJson().toStdString());
    for (const QString& name : result.keys()) {
        const QJsonValue value = result[name];
        if (value.isDouble()) fmt::print("{:<22}{:.7g}\n", name.toStdString(), value.toDouble());
        if (value.isString() || value.isNull())
            fmt::print("{:<22}{}\n", name.toStdString(), value.toString("none").toStdString());
    }
}

}  // namespace spinodal

#include "engine/run/study/statistics.hpp"

#include <nlohmann/json.hpp>

#include "engine/analysis/inspection.hpp"
#include "engine/analysis/surfaces.hpp"

namespace spinodal {
namespace {

Json json_of(const Histogram& histogram) {
    return {{"from", histogram.range.low}, {"to", histogram.range.high}, {"counts", histogram.counts}};
}

}  // namespace

Json or_null(std::optional<double> value) {
    return value ? Json(*value) : Json();
}

Json statistics(const DeviceField& field, std::optional<double> threshold, const std::string& phase,
                const Observer& observer) {
    prepare_shape_figures(*field.context(), field.precision());
    const Inspection found = inspect(field);
    tell_notices(*field.context(), observer);
    const Grid& grid = field.grid();
    const Droplets droplets = find_droplets(field, threshold, phase);
    if (droplets.wrapping > 0) observer.message("Note: " + droplets.wrapping_note());
    const auto figure = [&](const char* name) {
        const double value = shape_figure(name, field, droplets, phase);
        return std::isnan(value) ? Json() : Json(value);
    };
    return {{"size", std::vector(grid.size.begin(), grid.size.begin() + grid.axes)},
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
            {"droplets", std::ssize(droplets.volumes)},
            {"wrapping_pieces", droplets.wrapping},
            {"droplet_mean_radius",
             or_null(droplets.radii.empty() ? std::nullopt : std::optional(droplets.mean_radius()))},
            {"droplet_volumes", droplets.volumes},
            {"droplet_radius_histogram", json_of(droplets.size_distribution())},
            {"phase_fraction", figure("phase_fraction")},
            {"interface_area", figure("interface_area")},
            {"euler_characteristic", figure("euler_characteristic")},
            {"histogram", json_of(histogram_of(field, 64))},
            {"structure_factor", Json{{"k", found.structure.k}, {"s", found.structure.s}}}};
}

}  // namespace spinodal

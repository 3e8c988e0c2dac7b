#include <fmt/format.h>

#include "app/inputs.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/support/system/file.hpp"
#include "ui/application.hpp"
#include "ui/plots/history_chart.hpp"
#include "ui/plots/named_charts.hpp"
#include "ui/plots/structure_chart.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/publish/sheet.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

PlotData energy_chart(const Options& options, const Units& units) {
    PlotData data{{with_unit("time t", units.time), true}, {with_unit("free energy F", units.energy)}};
    const auto add = [&](const std::string& path, bool foreign) {
        const int colour = data.curves.empty() ? 0 : data.curves.back().colour + 1;
        try {
            for (const Overlay& overlay :
                 read_overlays(path, foreign ? options.columns : std::vector<std::string>(),
                               foreign ? options.decimal : ""))
                data.curves.emplace_back(overlay_curve(overlay)).colour = colour;
        } catch (const AmbiguousColumns& doubt) {
            throw InputError(fmt::format("{}. Choose with --columns TIME,ENERGY.", doubt.what()));
        }
    };
    add(options.file, options.overlays.empty());
    for (const std::string& path : options.overlays) add(path, !is_checkpoint(path));
    double first = INFINITY;
    for (const PlotData::Curve& curve : data.curves) first = std::min(first, start_of_log_time(curve.points));
    if (options.x_range.empty() && first > 0) data.x.low = first;
    return data;
}

std::vector<Scattering> measured_curves(const Options& options) {
    std::vector<Scattering> curves;
    try {
        for (const std::string& path : options.overlays)
            std::ranges::move(read_scattering(path, options.columns, options.decimal),
                              std::back_inserter(curves));
    } catch (const AmbiguousColumns& doubt) {
        throw InputError(fmt::format("{}. Choose with --columns Q,I or --columns Q,I,ERROR.", doubt.what()));
    }
    return curves;
}

PlotData study_chart(const Options& options, const Start& start) {
    if (options.chart == "structure")
        return structure_chart(start.scenario, start.checkpoint.rows, options.times,
                               measured_curves(options));
    if (options.chart == "energy" || options.chart == "measures")
        return measures_chart(start.scenario, start.checkpoint.rows);
    const std::size_t axes = start.scenario.size.size();
    if (options.chart == "profile" && options.line.size() != 2 * axes)
        throw InputError(fmt::format(
            "A profile needs --line with the {} coordinates of its start and then those of its end.", axes));
    return chart_for(
        {.show = options.chart, .line = options.line},
        {start.scenario, History::of(start.checkpoint.rows), start.checkpoint.rows.back().sample, {}, [&] {
             return start.shown_field(open_context(options));
         }});
}

}  // namespace

void plot_command(const Options& options) {
    if (!has_ending(options.out, ".png") && !has_ending(options.out, ".svg") &&
        !has_ending(options.out, ".pdf") && !has_ending(options.out, ".csv"))
        throw InputError("--out must end in .png, .svg, .pdf or .csv.");
    const bool of_energy = options.chart == "energy";
    const bool of_structure = options.chart == "structure";
    if (!of_energy && !of_structure && !options.overlays.empty())
        throw InputError("--overlay is for the energy chart and the structure chart.");
    if (!of_structure && !options.times.empty()) throw InputError("--times is for --chart structure.");
    if (!of_energy && !is_checkpoint(options.file))
        throw InputError(options.file + " is neither a checkpoint nor the folder of a run.");
    const std::optional<Start> start =
        is_checkpoint(options.file) ? std::optional<Start>(options) : std::nullopt;
    const Scenario scenario = start ? start->scenario : Scenario();
    input_files(options, scenario).require_writable(options.out);
    const bool lacks_energy = start && scenario.free_energy.empty();
    if (of_energy && lacks_energy && !options.overlays.empty())
        throw InputError("--overlay compares energies, but this model has no free energy.");
    PlotData data =
        of_energy && !lacks_energy ? energy_chart(options, scenario.units) : study_chart(options, *start);
    for (const auto& [axis, ends, flag] :
         {std::tuple(&data.x, options.x_range, "--x-range"), {&data.y, options.y_range, "--y-range"}}) {
        if (ends.empty()) continue;
        axis->low = ends[0];
        axis->high = ends[1];
        if (const char* fault = axis->fault()) throw InputError(fmt::format("{}: {}", flag, fault));
    }
    const Application application(Application::Screen::none);
    write_chart(options.out, data, scenario);
    if (!data.note.isEmpty()) fmt::print(stderr, "{}\n", data.note.toStdString());
}

}  // namespace spinodal

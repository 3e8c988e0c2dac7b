#include "ui/publish/figure_maker.hpp"

#include <fmt/format.h>
#include "ui/widgets/labels.hpp"

namespace spinodal {
namespace {

/// Each time is reached from the latest state that is known before it.
std::vector<Capture> captures_at(const FigureSource& run, const std::vector<double>& times, const Shot& shot,
                                 const Scenario& view, const Observer& observer) {
    std::vector<Capture> captures;
    std::optional<Playback> playback;
    for (const double time : times) {
        const Snapshot* start = nullptr;
        for (const auto& snapshot : run.snapshots) {
            if (snapshot->time <= time) start = snapshot.get();
        }
        if (!playback || (start != nullptr && start->time > playback->clock().time()) ||
            time < playback->clock().time()) {
            playback.reset();
            playback.emplace(run.context(), run.recording(), view, start);
        }
        if (!film(
                *playback, {time}, shot, [&](Capture taken) { captures.push_back(std::move(taken)); },
                observer))
            throw InputError("Stopped.");
    }
    return captures;
}

}  // namespace

std::vector<Drawing> panels_of(const Scenario& scenario) {
    if (!scenario.figure.panels.empty()) return scenario.figure.panels;
    std::vector<Drawing> all{{panel_name(scenario.show)}};
    for (const std::string& name : scenario.beside) all.push_back({panel_name(name)});
    all.push_back({scenario.free_energy.empty() ? "measures" : "energy"});
    return all;
}

Sheet FigureMaker::sheet(const Scenario& scenario, const Observer& observer) {
    std::vector<SheetPanel> all;
    for (const Drawing& panel : panels_of(scenario)) {
        try {
            all.push_back(is_chart(panel.show) ? SheetPanel{panel, chart_of(panel)}
                                               : SheetPanel{panel, {}, tiles_of(panel, scenario, observer)});
        } catch (const KeyError& error) {
            if (error.key() != "view.show") throw;
            std::string others = ", spectrum";
            for (const std::string& name : scenario.field_names()) others += ", " + name;
            for (const ChartName& chart : chart_names(scenario)) others += ", " + chart.name;
            throw KeyError("figure.panels", error.problem() + (panel.show == "potential" ? "" : others));
        }
    }
    std::erase_if(taken_, [](const auto& entry) { return entry.second.use_count() == 1; });
    return {scenario, std::move(all), scenario.figure};
}

PlotData FigureMaker::chart_of(const Drawing& panel) const {
    if (const auto own = preferred_.find(panel.show); own != preferred_.end()) {
        PlotData chart = own->second;
        set_axes(chart, panel);
        return chart;
    }
    std::vector<PlotData> charts;
    QStringList labels;
    Drawing common = panel;
    for (const FigureSource& run : runs_) {
        charts.push_back(chart_for(common, run.charts));
        if (common.x_scale.empty()) common.x_scale = charts.front().x.log ? "log" : "linear";
        labels << run.label;
    }
    return overlaid(std::move(charts), labels, 0);
}

FigureMaker::Tiles FigureMaker::tiles_of(const Drawing& panel, const Scenario& scenario,
                                         const Observer& observer) {
    const Drawing key{
        .show = panel.show, .times = panel.times, .plane = panel.plane, .through = panel.through};
    if (const auto known = std::ranges::find(taken_, key, &decltype(taken_)::value_type::first);
        known != taken_.end())
        return known->second;
    const bool is_difference = panel.show == "difference";
    if (is_difference && (runs_.size() < 2 || !panel.times.empty()))
        throw InputError(
            "A difference needs two runs side by side in the window, and is of their present time.");
    std::vector<SheetPanel::Tile> tiles;
    for (const FigureSource& run : std::span(runs_).subspan(is_difference ? 1 : 0)) {
        const QString label = is_difference      ? difference_label(run.label, runs_[0].label)
                              : runs_.size() > 1 ? run.label
                                                 : "";
        const Shot shot = shot_for(panel, run.charts.scenario);
        if (panel.times.empty()) tiles.push_back({run.capture(shot), label});
        for (Capture& capture : captures_at(run, panel.times, shot, scenario, observer))
            tiles.push_back({std::move(capture), label});
    }
    return taken_.emplace_back(key, std::make_shared<const std::vector<SheetPanel::Tile>>(std::move(tiles)))
        .second;
}

}  // namespace spinodal

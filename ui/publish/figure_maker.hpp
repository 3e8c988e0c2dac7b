#pragma once

#include "engine/run/study/film.hpp"
#include "ui/plots/named_charts.hpp"
#include "ui/publish/sheet.hpp"

namespace spinodal {

/// A run that a figure is made of.
struct FigureSource {
    QString label;
    ChartSource charts;
    /// Of its present state.
    std::function<Capture(const Shot&)> capture;
    /// For other times: the run as it was watched, any of its states, and a context in which to replay it.
    std::function<Recording()> recording;
    std::vector<std::shared_ptr<const Snapshot>> snapshots;
    std::function<std::shared_ptr<Context>()> context;
};

/// Gathers what the panels of a figure show. It keeps its pictures, so a change of the layout or the colours
/// is quick. One thread at a time may use it.
class FigureMaker {
public:
    /// With several runs, each chart has the curves of all, and each picture one beside the other.
    explicit FigureMaker(std::vector<FigureSource> runs) : runs_(std::move(runs)) {}

    /// Takes that chart in place of the runs' own, since it has more curves.
    void prefer(const std::string& name, PlotData chart) { preferred_[name] = std::move(chart); }

    /// The figure of that scenario's [figure] and [view]. Throws an InputError, also where it is stopped.
    Sheet sheet(const Scenario& scenario, const Observer& observer);

private:
    using Tiles = std::shared_ptr<const std::vector<SheetPanel::Tile>>;

    PlotData chart_of(const Drawing& panel) const;
    Tiles tiles_of(const Drawing& panel, const Scenario& scenario, const Observer& observer);

    std::vector<FigureSource> runs_;
    std::map<std::string, PlotData> preferred_;
    std::vector<std::pair<Drawing, Tiles>> taken_;
};

/// Those of figure.panels; or without any, the views and the chart of the energy or the measures.
std::vector<Drawing> panels_of(const Scenario& scenario);

}  // namespace spinodal

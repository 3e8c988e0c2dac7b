#pragma once

#include "engine/model/scenario/scenario.hpp"
#include "engine/run/simulation/history.hpp"
#include "engine/run/study/verification.hpp"
#include "ui/plots/plot_data.hpp"

namespace spinodal {

/// Figures of a run that can be drawn against time.
struct HistoryTopic {
    std::string name;  ///< As a figure's panel calls it.
    QString title;
    QString axis;
    std::vector<double> (*values)(const Scenario&, const Sample&);
    std::string Units::*unit = nullptr;
    QStringList names = {};  ///< Of its curves. Without them, several curves are numbered.
    bool log = false;
    bool of_field = false;
};

/// The energy and the measures, and then the details of the run.
const std::vector<HistoryTopic>& history_topics();

/// Which times a chart shows.
struct TimeAxis {
    std::optional<bool> log = {};  ///< Without a choice, it is logarithmic until the run is first changed.
    /// Without it, the chart starts where there is something to see.
    std::optional<double> low = {};
    std::optional<double> high = {};
};

/// With a mark at each change, and enough detail for so many pixels. The samples `between` the rows add more.
PlotData history_chart(const HistoryTopic& topic, const Scenario& scenario, const History& history,
                       TimeAxis time, int pixels, std::span<const Sample* const> between = {});

/// Gives each curve of such a chart a band: the errors of the steps and of the grid together.
void add_error_bands(PlotData& chart, const HistoryTopic& topic, const Scenario& scenario,
                     const Verification& found);

/// The first time to show on a logarithmic axis. Adaptive steps start so short that it would else be mostly a
/// level line.
double start_of_log_time(const std::vector<QPointF>& curve);

}  // namespace spinodal

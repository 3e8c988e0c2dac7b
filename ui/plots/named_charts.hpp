#pragma once

#include <functional>

#include "engine/analysis/morphology.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "engine/run/simulation/history.hpp"
#include "ui/plots/plot_data.hpp"

namespace spinodal {

/// All that the charts of a run are made from.
struct ChartSource {
    Scenario scenario;
    History history;
    Sample sample;  ///< This and the next two are of the present state.
    StructureFactor structure;
    std::function<DeviceField()> field;
};

/// A chart that a figure's panel can name.
struct ChartName {
    std::string name;
    QString title;
};
/// Those that suit the scenario.
std::vector<ChartName> chart_names(const Scenario& scenario);

/// The chart that the panel names, with its axes. Throws an InputError.
PlotData chart_for(const Drawing& panel, const ChartSource& source);
/// Gives a chart the scales and the ends that the panel asks for. Throws an InputError.
void set_axes(PlotData& data, const Drawing& panel);

}  // namespace spinodal

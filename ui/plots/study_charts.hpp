#pragma once

#include "engine/analysis/morphology.hpp"
#include "engine/io/results/overlay.hpp"
#include "engine/run/study/sweep_results.hpp"
#include "ui/plots/plot_data.hpp"

namespace spinodal {

/// The charts of a study, for the window and the commands alike. They are of the field that the view picks.

PlotData measures_chart(const Scenario& scenario, const std::vector<Row>& rows);
PlotData lengths_chart(const Scenario& scenario, const std::vector<Row>& rows);
PlotData slope_chart(const Scenario& scenario, const std::vector<Row>& rows);
PlotData histogram_chart(const Scenario& scenario, const DeviceField& field);
PlotData droplets_chart(const Scenario& scenario, const DeviceField& field);
PlotData profile_chart(const Scenario& scenario, const DeviceField& on_device,
                       const std::array<std::array<double, 3>, 2>& line);

/// Means with standard errors: all three lengths, or 2π/⟨k⟩ for each of several combinations.
PlotData sweep_chart(const Scenario& scenario, const SweepResults& results);

/// The curves of a chart of measures. A scenario that has none gets the means of its fields.
std::vector<std::string> curve_names(const Scenario& scenario);
std::vector<double> curve_values(const Scenario& scenario, const Sample& sample);
/// Gives such curves their names, and each measure an axis of its own, since nothing says that two have one
/// unit.
void name_measures(PlotData& data, const Scenario& scenario);

/// " of c", where there are several fields.
QString of_shown_field(const Scenario& scenario);

/// With no more points than a chart can show.
PlotData::Curve overlay_curve(const Overlay& overlay);

}  // namespace spinodal

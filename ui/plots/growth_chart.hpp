#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "ui/plots/plot_data.hpp"

namespace spinodal {

/// The growth rate and the frequency of small waves against k, about the means of that sample.
PlotData growth_chart(const Scenario& scenario, const Sample& sample);

}  // namespace spinodal

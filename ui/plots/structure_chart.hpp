#pragma once

#include "engine/io/results/scattering.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "ui/plots/plot_data.hpp"

namespace spinodal {

/// The charts of S(k), for the window and the commands alike. They are of the field that the view picks.

struct TimedStructure {
    double time = 0;
    StructureFactor structure;
};

/// Those that the rows hold nearest to the times, in order and each once.
std::vector<TimedStructure> structures_near(const Scenario& scenario, const std::vector<Row>& rows,
                                            const std::vector<double>& times);

/// A curve for each, with at most a point to each of so many pixels along a logarithmic or a linear axis.
/// Each measured curve is scaled to the one that it matches best.
PlotData structure_chart(const Scenario& scenario, const std::vector<TimedStructure>& structures,
                         const std::vector<Scattering>& measured, int pixels, bool log_k);

/// The present one, and those that the rows hold nearest to any earlier times.
PlotData present_structure_chart(const Scenario& scenario, const std::vector<Row>& rows,
                                 const TimedStructure& present, std::vector<double> times,
                                 const std::vector<Scattering>& measured, int pixels, bool log_k);

/// Of a finished run: at those times, or else at the last that is stored and the doublings before it.
PlotData structure_chart(const Scenario& scenario, const std::vector<Row>& rows, std::vector<double> times,
                         const std::vector<Scattering>& measured);

/// At the last few doublings of the time up to the end of the fit.
PlotData collapse_chart(const Scenario& scenario, const std::vector<Row>& rows);

}  // namespace spinodal

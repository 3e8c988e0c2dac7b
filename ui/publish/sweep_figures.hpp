#pragma once

#include <QImage>

#include "engine/run/study/sweep_results.hpp"

namespace spinodal {

/// Of a finished run's shown field, at the shape of its box, in a square of that side.
QImage last_picture(const std::filesystem::path& folder, const SweepPlan& plan, const SweepPlan::Run& run,
                    int side);

/// contact.png: the last field of each run, or of the first 400. Any thread may draw it.
void write_contact_sheet(const std::filesystem::path& folder, const SweepPlan& plan,
                         const SweepResults& results);

/// lengths.png and lengths.svg, where any run has finished.
void write_sweep_chart(const std::filesystem::path& folder, const Scenario& scenario,
                       const SweepResults& results);

}  // namespace spinodal

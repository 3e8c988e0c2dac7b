#pragma once

#include "engine/io/results/exports.hpp"
#include "engine/run/study/progress.hpp"
#include "engine/solver/stepping/step_clock.hpp"

namespace spinodal {

/// Fields that were stored without the solver's state. Its snapshot holds only them and any outputs.
struct Still {
    std::shared_ptr<Snapshot> snapshot;
    StepClock clock;
};

/// An array in a run's folder comes with that run's scenario and its other arrays of that time, and is the
/// one on show. Any other picture or array is a field that stands still, on the grid that the file describes.
Still read_still(const std::filesystem::path& path, const Reading& reading);

/// The snapshots in a run's folder, under the scenario of its last state, and then that state. The observer
/// hears of any whose files are gone.
TimeSeries series_in(const std::filesystem::path& folder, const std::shared_ptr<const Snapshot>& last,
                     const Observer& observer);

}  // namespace spinodal

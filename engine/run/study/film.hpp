#pragma once

#include "engine/run/live/live_run.hpp"
#include "engine/run/study/progress.hpp"

namespace spinodal {

/// The times of a movie's frames.
struct FrameTimes {
    static constexpr int most_frames = 100'000;

    std::optional<double> from;  ///< By default the start; in log time from t = 0, a thousandth of the end.
    std::optional<double> to;    ///< By default time.end.
    int frames = 200;
    bool log = false;

    /// For a run that is at that time. Throws an InputError.
    std::vector<double> list(double now, std::optional<double> end) const;
};

/// Runs on, and hands over a picture of what the view shows at each of the times. Frames do not choose steps:
/// one that falls within a step is interpolated. Returns whether it got to the last.
bool film(LiveRun& run, const std::vector<double>& times, const Section& section,
          const std::function<void(Capture)>& take, const Observer& observer);

}  // namespace spinodal

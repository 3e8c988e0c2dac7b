#pragma once

#include "engine/run/live/live_run.hpp"
#include "engine/run/simulation/replay.hpp"
#include "engine/run/study/progress.hpp"

namespace spinodal {

/// A run that is driven from outside, through any events that were recorded for it.
class Playback {
public:
    /// On from where it stands.
    explicit Playback(std::unique_ptr<LiveRun> run) : run_(std::move(run)) {}
    /// From one of the recording's states, or else from t = 0; with the display's keys of the `view`, and
    /// with the overrides throughout.
    Playback(std::shared_ptr<Context> context, Recording recording, Scenario view,
             const Snapshot* start = nullptr, std::vector<std::string> overrides = {});

    LiveRun& run() const { return *run_; }
    const StepClock& clock() const { return run_->simulation().clock(); }
    /// Of the recording, or else of the scenario.
    std::optional<double> end() const;

    /// Returns whether any were due. The run may be another one afterwards.
    bool apply_events();
    /// Up to so many fixed steps, of which only a first one may pass that time; or one adaptive step.
    void advance(double time, std::int64_t most);

private:
    std::shared_ptr<Context> context_;
    std::optional<Replay> replay_;
    Scenario view_;
    std::unique_ptr<LiveRun> run_;
};

/// The times of a movie's frames.
struct FrameTimes {
    static constexpr int most_frames = 100'000;
    enum class Spacing { change, even, log };

    std::optional<double> from;  ///< By default the start; in log time from t = 0, a thousandth of the end.
    std::optional<double> to;    ///< By default the end.
    int frames = 200;
    Spacing spacing = Spacing::change;

    /// The first and the last, for a run that is at that time. Throws an InputError.
    Range span(double now, std::optional<double> end) const;
    /// To space them by change, it drives the playback to the last. It gives none where it is stopped.
    std::vector<double> list(Playback& playback, const Observer& observer) const;
};

/// Runs on, and hands over that shot at each of the times. Frames do not choose steps: one that falls within
/// a step is interpolated. Returns whether it got to the last.
bool film(Playback& playback, const std::vector<double>& times, const Shot& shot,
          const std::function<void(Capture)>& take, const Observer& observer);

}  // namespace spinodal

#pragma once

#include <future>

#include "engine/run/live/live_run.hpp"

namespace spinodal {

/// Builds faster kernels aside, once a live run has been at full speed for long enough to repay that: first
/// the best that are known, and later the winner of a search.
class Tuner {
public:
    /// For a run that has just been put in place.
    void restart();
    /// After so many more seconds at full speed. Returns a run on better kernels, where one has come to be
    /// ready. It is still at its start.
    std::unique_ptr<LiveRun> look(const std::shared_ptr<Context>& context, Simulation& simulation,
                                  double seconds);

private:
    double seconds_ = 0;
    int rounds_ = 0;  ///< Those that have begun.
    std::future<std::unique_ptr<LiveRun>> search_;
};

}  // namespace spinodal

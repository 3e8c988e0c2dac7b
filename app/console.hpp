#pragma once

#include <optional>

#include "engine/run/study/progress.hpp"

namespace spinodal {

/// Follows a long command on standard error: with a bar on a terminal, and else with plain lines. SIGINT,
/// SIGTERM, SIGHUP, SIGUSR1 and SIGUSR2 ask the command to stop, and a second SIGINT ends it at once.
class Console {
public:
    /// To be made before any other thread.
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console();

    const Observer& observer() const { return observer_; }

private:
    void show(const Progress& progress);
    void clear_bar();

    Observer observer_;
    bool on_terminal_;
    bool has_bar_ = false;
    std::optional<Stopwatch> running_;  ///< From the first progress, which comes after the kernels are built.
    Stopwatch since_line_;
};

}  // namespace spinodal

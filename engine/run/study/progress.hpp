#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/support/system/stopwatch.hpp"

namespace spinodal {

struct Progress {
    double share = 0;  ///< Of the work, by the time that it takes.
    std::string text;
    bool is_rough = false;  ///< The share is a guess, as with adaptive steps.
};

/// Who follows a long job. It is called on the job's thread, up to ten times a second.
struct Observer {
    std::function<void(const Progress&)> progress = [](const Progress&) {};
    std::function<void(const std::string&)> message = [](const std::string&) {};
    std::stop_token stop = {};
    /// May end the process, with that message. It is called on the thread that asks for the stop.
    std::function<void(const std::string&)> leave = [](const std::string&) {};

    /// While the result exists, the job has nothing to lose but cannot answer a stop, as when a compiler
    /// runs.
    auto leave_on_stop(std::string message) const {
        return std::stop_callback(stop, [this, message = std::move(message)] { leave(message); });
    }
};

/// Ends a job that has no result until it is done.
struct Stopped : std::runtime_error {
    Stopped() : std::runtime_error("Stopped before there was a result.") {}
};

class Context;

/// Passes on what had to be given up on the device, as messages that start with "Note".
void tell_notices(Context& context, const Observer& observer);

/// Guesses the share of a run's work that is done. Adaptive steps grow, so it takes the work to go with a
/// power of the time, which it finds from the latter half of the work so far.
class WorkGauge {
public:
    WorkGauge(double start, double end) : start_(start), end_(end) {}

    double share(double seconds, double time);

private:
    double start_;
    double end_;
    std::vector<std::pair<double, double>> readings_;
};

/// "about 3 min left", or for a rough share "2 to 6 min left"; nothing while it is too early to tell.
std::string time_left_text(double seconds, double share, bool is_rough = false);

}  // namespace spinodal

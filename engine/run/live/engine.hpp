#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <thread>

#include "engine/analysis/morphology.hpp"
#include "engine/run/live/frame.hpp"
#include "engine/run/live/report.hpp"
#include "engine/run/starts/brush.hpp"

namespace spinodal {

class LiveLoop;

/// The thread that runs a simulation for the window. No call waits for it: commands apply between steps,
/// pictures go to the frame target, and everything else comes back in reports.
class Engine {
public:
    /// `notify` is called on the engine's thread when a report has come to be waiting.
    Engine(FrameTarget& target, std::function<void()> notify);

    void request(Request request);
    void set_running(bool running);
    /// Pauses, and takes one step.
    void step();
    void watch(const Watch& watch);
    /// Each stroke can be undone.
    void paint(const Dab& dab, bool starts_stroke);

    /// These come after all earlier commands, and throw an InputError where there is no run yet.
    std::future<Capture> capture(Quantity quantity);
    std::future<FieldValues> field_values();
    /// The snapshot with its fields, and its latest few thousand rows.
    std::future<Checkpoint> keep();

    std::optional<Report> take_report();

private:
    using Command = std::function<void(LiveLoop&)>;

    void post(Command command);
    template <typename Result>
    std::future<Result> ask(std::function<Result(LiveLoop&)> question);
    void serve(const std::stop_token& stop, FrameTarget& target);
    void deliver(Report report);

    std::function<void()> notify_;
    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::vector<Command> commands_;
    std::optional<Report> report_;
    std::jthread thread_;
};

}  // namespace spinodal

#pragma once

#include <functional>
#include <future>

#include "engine/analysis/morphology.hpp"
#include "engine/run/live/frame.hpp"
#include "engine/run/live/report.hpp"
#include "engine/run/starts/brush.hpp"

namespace spinodal {

class LiveLoop;

/// Runs a simulation for the window, on a thread of its own. No call waits for it: commands apply between
/// steps, pictures go to the frame target, and everything else comes back in reports.
///
/// Several engines may share a thread, and with it a clock. The oldest then leads, and the others keep to its
/// time. They all run, pause and replay together.
class Engine {
public:
    /// `notify` is called on the engine's thread when a report has come to be waiting.
    Engine(FrameTarget& target, std::function<void()> notify, const Engine* beside = nullptr);
    /// Waits until its target is closed.
    ~Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    void request(Request request);
    void set_running(bool running);
    /// Pauses, and takes one step.
    void step();
    /// Runs through the recorded events again: from where the run was taken back to, or else from t = 0.
    void replay(bool from_start);
    void watch(const Watch& watch);
    /// Each stroke can be undone.
    void paint(const Dab& dab, bool starts_stroke);

    /// These come after all earlier commands, and throw an InputError where there is no run yet.
    std::future<Capture> capture(Shot shot);
    std::future<DeviceField> shown_field();
    /// The run as it was watched, with any part that it was taken back from.
    std::future<Recording> recording();
    /// The snapshot with its fields, and its latest few thousand rows.
    std::future<Checkpoint> keep();

    std::optional<Report> take_report();

private:
    class Thread;
    struct Member;

    void post(std::function<void(LiveLoop&)> command);
    void post_to_all(std::function<void(LiveLoop&)> command);
    template <typename Result>
    std::future<Result> ask(std::function<Result(LiveLoop&)> question);

    std::unique_ptr<Member> member_;
    std::shared_ptr<Thread> thread_;
};

}  // namespace spinodal

#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <future>
#include <map>

#include "engine/run/live/live_run.hpp"
#include "engine/run/live/pacer.hpp"
#include "engine/run/live/report.hpp"
#include "engine/run/live/tuner.hpp"
#include "engine/run/simulation/replay.hpp"
#include "engine/run/simulation/row_schedule.hpp"

namespace spinodal {

/// What the engine's thread does for one run: brings it into line with the latest request, steps it, and
/// publishes frames. Kernels are built aside, while the old run goes on. No error leaves it but as a Problem.
///
/// A loop that leads takes the steps that its Pacer grants. One that follows takes those that bring it to the
/// time that the leader shows (live_loop_steps.cpp).
class LiveLoop {
public:
    using Clock = std::chrono::steady_clock;
    /// By the number of their device.
    using Contexts = std::map<int, std::shared_ptr<Context>>;

    LiveLoop(FrameTarget& target, Contexts& contexts) : target_(target), contexts_(contexts) {}

    /// Follows that loop from now on, or leads if it is that loop itself.
    void follow(LiveLoop* leader);
    /// The same for a new loop, which also runs or pauses as that one does.
    void join(LiveLoop& leader);

    void request(Request request);
    void set_running(bool running);
    void step();
    void replay(bool from_start);
    void watch(const Watch& watch);
    void paint(const Dab& dab, bool starts_stroke);
    Capture capture(const Shot& shot);
    DeviceField shown_field();
    Recording recording();
    Checkpoint keep();

    /// When a turn next has something to do, if ever.
    std::optional<Clock::time_point> next_turn() const;
    bool is_running() const { return running_; }
    /// Whether the leader must wait for it.
    bool is_behind() const;

    /// The parts of a turn, which is one frame's work, in order. All loops do one before any does the next.
    void begin_turn();
    void lead(bool is_alone, bool must_wait);
    void catch_up();
    /// Only where some loop has paused.
    void halt();
    void show();
    Report end_turn();

private:
    void reconcile();
    bool suits(LiveRun& run, const Device& device) const;
    void adopt(std::unique_ptr<LiveRun> built);
    void go_to_snapshot(std::unique_ptr<LiveRun> built);
    void install(std::unique_ptr<LiveRun> built);
    void begin_record();
    void note_change(const std::string& change);
    void apply_dabs();
    LiveRun& checked_run();
    void add_to_timeline();
    void settle();
    void record(std::string change = {});
    void measure_rate();
    void attempt(const std::function<void()>& work);
    Status status();

    void speed_up(double seconds);
    void move_on();
    /// Takes up to so many steps, and adds them to the rate. Returns the simulated time that they took.
    double advance(std::int64_t most);
    void apply_due_events();
    /// The run goes its own way from here, and forgets the recording that it was taken back in.
    void branch();
    /// Goes to the state of its timeline that suits the leader's new time, if that is better than the
    /// present.
    void jump_with_leader();
    /// The whole steps from here to that time; one where they adapt and it lies ahead.
    std::int64_t steps_to(double time) const;
    /// The simulated time by which the run is ahead of what should be shown.
    double lead_time() const;
    double shown_time() const { return run_->simulation().clock().time() - lead_time(); }
    const std::shared_ptr<Context>& context() const { return contexts_.at(run_->device().number); }

    /// A run that is about to be replaced stands still, so that its end or its failure cannot pause the next.
    /// So does one while other kernels are being timed.
    bool can_step() const {
        return run_ && !(wanted_ && (wanted_->restart || wanted_->from)) && !context()->is_being_timed();
    }
    bool is_flat_out() const {
        return running_ && can_step() && leader_ == nullptr && !must_wait_ && !pacer_.is_held_back();
    }

    static Clock::time_point after(Clock::time_point start, double seconds) {
        return start + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    }
    static double seconds_since(Clock::time_point start) {
        return std::chrono::duration<double>(Clock::now() - start).count();
    }

    FrameTarget& target_;
    Contexts& contexts_;
    LiveLoop* leader_ = nullptr;
    std::vector<Device> devices_;
    std::optional<Request> wanted_;
    std::uint64_t generation_ = 0;
    std::future<std::unique_ptr<LiveRun>> build_;
    std::uint64_t build_generation_ = 0;
    std::weak_ptr<const Snapshot> built_from_;

    std::unique_ptr<LiveRun> run_;
    RowSchedule rows_;
    std::deque<Row> recent_rows_;  ///< Those that may not have reached the window yet.
    Timeline timeline_;
    Clock::time_point timeline_due_;
    double last_kept_time_ = 0;  ///< Of the latest state that went into the timeline.
    std::vector<Dab> dabs_;
    bool stroke_starts_ = false;
    /// The run as it was before it was taken back, and how far it has got through that again.
    std::optional<Recording> future_;
    std::optional<Replay> replay_;
    Pacer pacer_;
    Tuner tuner_;
    Watch watch_;
    std::pair<std::uint64_t, Section> previewed_;  ///< The request whose start is on show.

    bool running_ = true;
    bool replaying_ = false;
    bool ending_ = false;  ///< The run is at its end time, and the display has yet to get there.
    bool must_wait_ = false;
    bool has_failed_ = false;  ///< It follows no further until the user does something.
    bool has_jumped_ = false;  ///< In this turn, to another time.
    std::int64_t steps_asked_ = 0;
    bool stale_ = false;  ///< The window has not seen the latest state.
    Clock::time_point last_turn_;
    double elapsed_ = 0;  ///< The seconds from the turn before that.
    Clock::time_point last_check_;

    Clock::time_point rate_since_;
    std::int64_t rate_steps_ = 0;
    double rate_ = 0;
    Report report_;
};

}  // namespace spinodal

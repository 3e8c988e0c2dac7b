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
#include "engine/run/simulation/row_schedule.hpp"

namespace spinodal {

/// What the engine's thread does: brings its run into line with the latest request, steps it, and publishes
/// frames. Kernels are built aside, while the old run goes on. No error leaves it but as a Problem.
class LiveLoop {
public:
    using Clock = std::chrono::steady_clock;

    explicit LiveLoop(FrameTarget& target) : target_(target) {}

    void request(Request request);
    void set_running(bool running);
    void step();
    void watch(const Watch& watch);
    void paint(const Dab& dab, bool starts_stroke);
    Capture capture(Quantity quantity);
    FieldValues field_values();
    Checkpoint keep();

    /// When turn() next has something to do, if ever.
    std::optional<Clock::time_point> next_turn() const;

    /// Does one frame's work.
    Report turn();

private:
    void reconcile();
    void speed_up(double seconds);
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
    void move_on(double elapsed);
    void advance(std::int64_t most);
    void record(std::string change = {});
    void measure_rate();
    void attempt(const std::function<void()>& work);
    /// A run that is about to be replaced stands still, so that its end or its failure cannot pause the next.
    /// So does one while other kernels are being timed.
    bool is_stepping() const {
        return run_ && running_ && !(wanted_ && wanted_->restart) &&
               !run_->simulation().pipeline().context().is_being_timed();
    }
    bool is_flat_out() const { return is_stepping() && !pacer_.is_held_back(); }
    Status status();

    FrameTarget& target_;
    std::vector<Device> devices_;
    std::map<int, std::shared_ptr<Context>> contexts_;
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
    std::vector<Dab> dabs_;
    bool stroke_starts_ = false;
    Pacer pacer_;
    Tuner tuner_;
    Watch watch_;
    std::pair<std::uint64_t, Section> previewed_;  ///< The request whose start is on show.
    bool running_ = true;
    bool ending_ = false;  ///< The run is at its end time, and the display has yet to get there.
    std::int64_t steps_asked_ = 0;
    bool stale_ = false;  ///< The window has not seen the latest state.
    Clock::time_point last_turn_;
    Clock::time_point last_check_;

    Clock::time_point rate_since_;
    std::int64_t rate_steps_ = 0;
    double rate_ = 0;
    Report report_;
};

}  // namespace spinodal

#include "engine/run/live/live_loop.hpp"

#include "engine/analysis/lengths.hpp"
#include "engine/device/compute/failure.hpp"
#include "engine/model/reading/subjects.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/live/preview.hpp"
#include "engine/run/simulation/capacity.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/solver/problem/stability.hpp"

namespace spinodal {
namespace {

constexpr double timeline_interval = 0.25;

/// A little faster than a 60 Hz screen. A CPU must leave time for drawing too.
double frame_interval(const Device& device) {
    return device.is_gpu ? 0.0162 : 0.033;
}

std::string change_text(const Scenario& before, const Scenario& after, const Device& from, const Device& to) {
    const std::string text = spinodal::change_text(before, after);
    return from.number == to.number ? text : text + (text.empty() ? "" : "; ") + "device = " + to.name;
}

}  // namespace

void LiveLoop::request(Request request) {
    if (wanted_ && !request.restart && !request.from) {
        request.restart = wanted_->restart;
        request.from = std::move(wanted_->from);
        request.rows = std::move(wanted_->rows);
        request.timeline = std::move(wanted_->timeline);
        request.is_view_only &= wanted_->is_view_only;
    }
    has_failed_ = false;
    wanted_ = std::move(request);
}

void LiveLoop::set_running(bool running) {
    running_ = running;
    replaying_ = has_failed_ = false;
    rate_since_ = Clock::now();
    rate_steps_ = 0;
    stale_ = true;
}

void LiveLoop::step() {
    set_running(false);
    if (leader_ == nullptr) ++steps_asked_;
}

void LiveLoop::watch(const Watch& watch) {
    watch_ = watch;
    stale_ = true;
}

void LiveLoop::paint(const Dab& dab, bool starts_stroke) {
    if (starts_stroke) attempt([&] { apply_dabs(); });
    stroke_starts_ |= starts_stroke;
    dabs_.push_back(dab);
    stale_ = true;
}

Capture LiveLoop::capture(const Shot& shot) {
    if (leader_ == nullptr) return checked_run().capture(shot);
    LiveRun& run = checked_run();
    LiveRun& reference = leader_->checked_run();
    return run.capture(shot,
                       std::max(0.0, run.simulation().clock().time() - reference.simulation().clock().time()),
                       {&reference});
}

DeviceField LiveLoop::shown_field() {
    return checked_run().shown_field();
}

Checkpoint LiveLoop::keep() {
    Simulation& simulation = checked_run().simulation();
    record();
    stale_ = true;
    const std::shared_ptr<Snapshot> snapshot = rows_.keep(simulation, true);
    snapshot->replayed = future_;
    return {snapshot,
            {recent_rows_.begin(), std::ranges::upper_bound(recent_rows_, rows_.latest(), {}, &Row::number)}};
}

LiveRun& LiveLoop::checked_run() {
    if (!run_) throw InputError("There is no field yet.");
    attempt([&] { run_->simulation().check(); });
    attempt([&] { apply_dabs(); });
    return *run_;
}

std::optional<LiveLoop::Clock::time_point> LiveLoop::next_turn() const {
    const bool is_catching_up = is_behind() && can_step();
    if (!wanted_ && !build_.valid() && !stale_ && !(run_ && running_) && !is_catching_up) return std::nullopt;
    if (is_flat_out() || is_catching_up) return last_turn_;
    return after(last_turn_, run_ ? pacer_.interval() : 0.01);
}

void LiveLoop::begin_turn() {
    elapsed_ = seconds_since(last_turn_);
    last_turn_ = Clock::now();
    has_jumped_ = false;
    if (wanted_ && run_) attempt([&] { run_->simulation().check(); });
    try {
        reconcile();
    } catch (const std::exception& error) {
        report_.problem = {explain(error), true};
        settle();
    }
    const bool starts_afresh = wanted_ && build_.valid() && (wanted_->restart || !run_);
    if (const std::pair subject(starts_afresh ? wanted_->generation : 0, watch_.section);
        subject != std::exchange(previewed_, subject) && starts_afresh)
        publish_preview(*wanted_, watch_.section, target_);
    if (run_) attempt([&] { apply_dabs(); });
}

void LiveLoop::show() {
    if (!run_) return;
    if (!running_ && !is_behind()) {
        attempt([&] {
            run_->simulation().check();
            record();
        });
    }
    if (!stale_ || previewed_.first != 0) return;
    const bool has_reference = leader_ != nullptr && leader_->run_ && !is_behind();
    attempt([&] {
        run_->publish(
            watch_, lead_time(),
            has_reference ? LiveRun::Moment{leader_->run_.get(), leader_->lead_time()} : LiveRun::Moment(),
            target_);
    });
}

Report LiveLoop::end_turn() {
    pacer_.end_frame(seconds_since(last_turn_));
    steps_asked_ = 0;
    stale_ = false;
    measure_rate();
    report_.status = status();
    if (run_) std::ranges::move(context()->take_notices(), std::back_inserter(report_.notices));
    return std::exchange(report_, {});
}

void LiveLoop::reconcile() {
    std::unique_ptr<LiveRun> built;
    if (build_.valid() && build_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        try {
            built = build_.get();
        } catch (const std::exception&) {
            if (wanted_ && wanted_->generation == build_generation_) throw;  // Else it is wanted no more.
        }
    }
    if (!wanted_) return;
    if (devices_.empty()) devices_ = list_devices();
    const Device device = choose_device(devices_, wanted_->device);

    if (wanted_->is_view_only && (run_ || wanted_->from)) {
        // A replay may have changed the run since the window last heard of it.
        wanted_->scenario = with_view_of(
            wanted_->from ? wanted_->from->scenario : run_->simulation().scenario(), wanted_->scenario);
        drop_lost_views(wanted_->scenario);
    }

    // A checkpoint gets a run of its own, on the back end that it was made with.
    const bool opens = wanted_->from && wanted_->restart;
    const auto carry_out = wanted_->from ? &LiveLoop::go_to_snapshot : &LiveLoop::adopt;
    if (run_ && !opens && suits(*run_, device)) {
        (this->*carry_out)(nullptr);
    } else if (built && suits(*built, device) && built_from_.lock() == wanted_->from) {
        (this->*carry_out)(std::move(built));
    } else if (!build_.valid()) {
        require_capable(device, wanted_->first_scenario());
        std::shared_ptr<Context>& context = contexts_[device.number];
        if (!context) context = target_.open(device);
        build_generation_ = wanted_->generation;
        built_from_ = wanted_->from;
        build_ =
            std::async(std::launch::async, [context, scenario = wanted_->scenario, from = wanted_->from] {
                return std::make_unique<LiveRun>(context, scenario, from.get(), Tuning::soonest);
            });
    }
}

bool LiveLoop::suits(LiveRun& run, const Device& device) const {
    return run.device().number == device.number &&
           !needs_rebuild(run.simulation().scenario(), wanted_->first_scenario());
}

/// Carries out the request, on a run that was built for it or else on the current one.
void LiveLoop::adopt(std::unique_ptr<LiveRun> built) {
    const Scenario& scenario = wanted_->scenario;
    LiveRun& next = built ? *built : *run_;
    const bool restart = wanted_->restart || !run_ || !carries_over(run_->simulation().scenario(), scenario);
    std::string change;
    if (restart) {
        if (!built || next.simulation().scenario() != scenario || next.simulation().clock().step() > 0)
            next.simulation().restart(scenario);
        begin_record();
    } else {
        change = change_text(run_->simulation().scenario(), scenario, run_->device(), next.device());
        if (!change.empty()) record();
        if (with_view_of(scenario, run_->simulation().scenario()) != run_->simulation().scenario() || built)
            branch();
        if (built) next.simulation().continue_from(run_->simulation());
        next.simulation().retune(scenario, Change::gentle);
    }
    install(std::move(built));
    if (restart || !change.empty()) note_change(change);
    if (timeline_.snapshots().empty() && timeline_.has_room_for(run_->simulation().bytes_to_keep())) {
        record();  // It has just been given that room.
        add_to_timeline();
    }
    settle();
}

/// Where the request has changes on top of its snapshot that need new kernels, it stays open for the next
/// turn.
void LiveLoop::go_to_snapshot(std::unique_ptr<LiveRun> built) {
    const std::shared_ptr<const Snapshot> snapshot = std::exchange(wanted_->from, nullptr);
    RowSchedule rows;
    rows.restore(*snapshot);
    if (std::exchange(wanted_->restart, false)) {
        begin_record();
        report_.rows = std::exchange(wanted_->rows, {});
        future_ = snapshot->replayed;
    } else {
        future_ = recording();
        record();
        add_to_timeline();  // So that the present can be come back to.
    }
    if (!built) run_->simulation().restore(*snapshot);
    install(std::move(built));
    rows_ = rows;
    replay_.reset();
    if (future_ && snapshot->time >= future_->time && snapshot->events.size() >= future_->events.size())
        future_.reset();
    has_jumped_ = true;
    last_kept_time_ = snapshot->time;
    for (std::shared_ptr<const Snapshot>& earlier : std::exchange(wanted_->timeline, {})) {
        if (earlier->row < snapshot->row) timeline_.add(std::move(earlier));
    }
    if (report_.restarted) add_to_timeline();
    pacer_.catch_up();
    ending_ = report_.restarted && run_->simulation().at_end();
    stale_ = true;
    if (!needs_rebuild(snapshot->scenario, wanted_->scenario)) adopt(nullptr);
}

void LiveLoop::install(std::unique_ptr<LiveRun> built) {
    if (built) {
        run_ = std::move(built);
        tuner_.restart();
        pacer_ = Pacer(frame_interval(run_->device()));
    }
    timeline_.set_budget(timeline_budget(wanted_->scenario));
}

void LiveLoop::begin_record() {
    report_.restarted = true;
    report_.rows.clear();
    ending_ = false;
    rows_ = {};
    recent_rows_.clear();
    timeline_ = {};
    timeline_due_ = {};
    last_kept_time_ = 0;
    dabs_.clear();
    branch();
    has_jumped_ = true;
}

void LiveLoop::note_change(const std::string& change) {
    pacer_.catch_up();
    rows_.restart(run_->simulation().clock());
    record(change);
}

void LiveLoop::apply_dabs() {
    const std::vector<Dab> dabs = std::exchange(dabs_, {});
    if (dabs.empty() || !run_) return;
    run_->simulation().check();
    record();
    if (stroke_starts_) add_to_timeline();
    run_->simulation().paint(dabs);
    branch();
    timeline_due_ = std::max(timeline_due_, after(Clock::now(), timeline_interval));
    note_change("brush");
    if (std::exchange(stroke_starts_, false)) timeline_.mark_for_undo(rows_.latest() - 1);
}

/// Copying a state to the host may take half a percent of the time.
void LiveLoop::add_to_timeline() {
    Simulation& simulation = run_->simulation();
    if (!timeline_.has_room_for(simulation.bytes_to_keep()) || timeline_.holds(rows_.latest())) return;
    const Clock::time_point start = Clock::now();
    timeline_.add(rows_.keep(simulation, false));
    last_kept_time_ = simulation.clock().time();
    timeline_due_ = after(start, std::max(timeline_interval, 200 * seconds_since(start)));
}

void LiveLoop::settle() {
    generation_ = wanted_->generation;
    wanted_.reset();
    stale_ = true;
}

/// Adds the current state's row, unless it has one and nothing has changed.
void LiveLoop::record(std::string change) {
    std::optional<Row> row = rows_.record(run_->simulation(), std::move(change));
    if (!row) return;
    timeline_.cut(row->number);
    while (!recent_rows_.empty() && recent_rows_.back().number >= row->number) recent_rows_.pop_back();
    recent_rows_.push_back(*row);
    if (recent_rows_.size() > 4096) recent_rows_.pop_front();
    report_.rows.push_back(std::move(*row));
    if (leader_ != nullptr ? timeline_.snapshots().empty() : Clock::now() >= timeline_due_) add_to_timeline();
}

void LiveLoop::measure_rate() {
    const double seconds = seconds_since(rate_since_);
    if (running_ && run_ && (seconds < 0.5 || rate_steps_ == 0)) return;
    rate_ = running_ ? static_cast<double>(rate_steps_) / seconds : 0;
    rate_since_ = Clock::now();
    rate_steps_ = 0;
}

/// An error pauses the run.
void LiveLoop::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        report_.problem = {explain(error), false};
        running_ = false;
        has_failed_ = stale_ = true;
    }
}

Status LiveLoop::status() {
    Status status{generation_, devices_,   std::nullopt,       running_, wanted_ && build_.valid(),
                  rate_,       replaying_, future_.has_value()};
    if (!run_) return status;
    Simulation& simulation = run_->simulation();
    status.run = {simulation.scenario(),
                  simulation.resolved(),
                  simulation.scheme(),
                  run_->device(),
                  simulation.full_sample(),
                  shown_structure(simulation.scenario(), simulation.structures()),
                  fastest_wavenumber(simulation.model(), simulation.sample().fields[0].mean,
                                     simulation.pipeline().grid().axes),
                  simulation.rejected_steps(),
                  simulation.warning(),
                  rows_.latest(),
                  timeline_.snapshots(),
                  timeline_.undo(rows_.latest()),
                  simulation.bytes_to_keep(),
                  context()};
    return status;
}

}  // namespace spinodal

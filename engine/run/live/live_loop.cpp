#include "engine/run/live/live_loop.hpp"

#include "engine/device/compute/failure.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/live/preview.hpp"
#include "engine/run/simulation/capacity.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/solver/problem/stability.hpp"

namespace spinodal {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double timeline_interval = 0.25;

/// A little faster than a 60 Hz screen. A CPU must leave time for drawing too.
double frame_interval(const Device& device) {
    return device.is_gpu ? 0.0162 : 0.033;
}

LiveLoop::Clock::time_point after(LiveLoop::Clock::time_point start, double seconds) {
    return start + std::chrono::duration_cast<LiveLoop::Clock::duration>(Seconds(seconds));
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
    }
    wanted_ = std::move(request);
}

void LiveLoop::set_running(bool running) {
    running_ = running;
    rate_since_ = Clock::now();
    rate_steps_ = 0;
    stale_ = true;
}

void LiveLoop::step() {
    set_running(false);
    ++steps_asked_;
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

Capture LiveLoop::capture(Quantity quantity) {
    return checked_run().capture(quantity, watch_.section);
}

FieldValues LiveLoop::field_values() {
    return checked_run().field_values();
}

Checkpoint LiveLoop::keep() {
    Simulation& simulation = checked_run().simulation();
    record();
    stale_ = true;
    return {rows_.keep(simulation, true),
            {recent_rows_.begin(), std::ranges::upper_bound(recent_rows_, rows_.latest(), {}, &Row::number)}};
}

LiveRun& LiveLoop::checked_run() {
    if (!run_) throw InputError("There is no field yet.");
    attempt([&] { run_->simulation().check(); });
    attempt([&] { apply_dabs(); });
    return *run_;
}

std::optional<LiveLoop::Clock::time_point> LiveLoop::next_turn() const {
    if (!wanted_ && !build_.valid() && !stale_ && !(run_ && running_)) return std::nullopt;
    if (is_flat_out()) return last_turn_;
    return after(last_turn_, run_ ? pacer_.interval() : 0.01);
}

Report LiveLoop::turn() {
    const double elapsed = Seconds(Clock::now() - last_turn_).count();
    last_turn_ = Clock::now();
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
    if (run_) {
        attempt([&] { apply_dabs(); });
        const std::int64_t before = run_->simulation().clock().step();
        if (is_flat_out() && !wanted_) attempt([&] { speed_up(std::min(elapsed, 1.0)); });
        attempt([&] { move_on(elapsed); });
        if (!running_) {
            pacer_.catch_up();
            attempt([&] { record(); });
        }
        if (stale_ && !starts_afresh) attempt([&] { run_->publish(watch_, pacer_.lead(), target_); });
        pacer_.end_frame(Seconds(Clock::now() - last_turn_).count());
        rate_steps_ += run_->simulation().clock().step() - before;
    }
    steps_asked_ = 0;
    stale_ = false;
    measure_rate();
    report_.status = status();
    if (run_)
        std::ranges::move(run_->simulation().pipeline().context().take_notices(),
                          std::back_inserter(report_.notices));
    return std::exchange(report_, {});
}

void LiveLoop::reconcile() {
    std::unique_ptr<LiveRun> built;
    if (build_.valid() && build_.wait_for(Seconds(0)) == std::future_status::ready) {
        try {
            built = build_.get();
        } catch (const std::exception&) {
            if (wanted_ && wanted_->generation == build_generation_) throw;  // Else it is wanted no more.
        }
    }
    if (!wanted_) return;
    if (devices_.empty()) devices_ = list_devices();
    const Device device = choose_device(devices_, wanted_->device);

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

/// Moves the run to faster kernels, once they are ready.
void LiveLoop::speed_up(double seconds) {
    Simulation& simulation = run_->simulation();
    std::unique_ptr<LiveRun> better = tuner_.look(contexts_[run_->device().number], simulation, seconds);
    if (!better) return;
    simulation.check();
    better->simulation().restore(simulation.keep(false));
    pacer_.catch_up();
    run_ = std::move(better);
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
    } else {
        record();
        add_to_timeline();  // So that the present can be come back to.
    }
    if (!built) run_->simulation().restore(*snapshot);
    install(std::move(built));
    rows_ = rows;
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
    timeline_.set_budget(wanted_->scenario.timeline_memory.value_or(Scenario::default_timeline_memory) *
                         (1 << 20));
}

void LiveLoop::begin_record() {
    report_.restarted = true;
    report_.rows.clear();
    ending_ = false;
    rows_ = {};
    recent_rows_.clear();
    timeline_ = {};
    timeline_due_ = {};
    dabs_.clear();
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
    timeline_due_ = after(start, std::max(timeline_interval, 200 * Seconds(Clock::now() - start).count()));
}

void LiveLoop::settle() {
    generation_ = wanted_->generation;
    wanted_.reset();
    stale_ = true;
}

void LiveLoop::move_on(double elapsed) {
    Simulation& simulation = run_->simulation();
    const StepClock& clock = simulation.clock();
    ending_ &= simulation.at_end();
    if (is_stepping() && !report_.restarted) {  // A run's first frame shows t = 0.
        stale_ |= pacer_.lead() > 0;
        pacer_.begin_frame(elapsed, simulation.is_adaptive() ? std::nullopt : std::optional(clock.dt()),
                           simulation.scenario().speed);
        while (!ending_ && pacer_.steps_due() > 0) {
            const StepClock before = clock;
            advance(pacer_.steps_due());
            pacer_.spend(clock.step() - before.step(), before.time_to(clock.time()));
            if (Clock::now() > after(last_turn_, 1.5 * pacer_.interval())) break;
        }
    }
    for (; steps_asked_ > 0 && !ending_; --steps_asked_) advance(1);
    if (ending_ && (!running_ || pacer_.lead() == 0)) {
        ending_ = running_ = false;
        report_.reached_end = true;
    }
    // Measuring and showing the spectrum cost several steps, so at full speed some frames go without.
    const std::int64_t unchecked = simulation.clock().step() - simulation.sample().step;
    if (!is_flat_out() || unchecked >= 500 || last_turn_ > after(last_check_, 0.2)) simulation.check();
    if (simulation.is_checked()) last_check_ = last_turn_;
}

void LiveLoop::advance(std::int64_t most) {
    stale_ = true;
    if (rows_.advance(run_->simulation(), most)) record();
    ending_ = run_->simulation().at_end();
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
    if (Clock::now() >= timeline_due_) add_to_timeline();
}

void LiveLoop::measure_rate() {
    const double seconds = Seconds(Clock::now() - rate_since_).count();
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
        stale_ = true;
    }
}

Status LiveLoop::status() {
    Status status{generation_, devices_, std::nullopt, running_, wanted_ && build_.valid(), rate_};
    if (!run_) return status;
    Simulation& simulation = run_->simulation();
    status.run = {simulation.scenario(),
                  simulation.resolved(),
                  simulation.scheme(),
                  run_->device(),
                  simulation.full_sample(),
                  simulation.structures()[simulation.scenario().shown_index()],
                  fastest_wavenumber(simulation.model(), simulation.sample().fields[0].mean,
                                     simulation.pipeline().grid().axes),
                  simulation.rejected_steps(),
                  simulation.warning(),
                  rows_.latest(),
                  timeline_.snapshots(),
                  timeline_.undo(rows_.latest()),
                  simulation.bytes_to_keep()};
    return status;
}

}  // namespace spinodal

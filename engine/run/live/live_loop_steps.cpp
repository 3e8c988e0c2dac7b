// How a LiveLoop moves its run on: at its own pace, behind a leader, or through a recording.

#include "engine/run/live/live_loop.hpp"

namespace spinodal {

void LiveLoop::follow(LiveLoop* leader) {
    leader_ = leader == this ? nullptr : leader;
    stale_ = true;
}

void LiveLoop::join(LiveLoop& leader) {
    follow(&leader);
    running_ = leader.running_;
    replaying_ = leader.replaying_;
}

void LiveLoop::replay(bool from_start) {
    attempt([&] {
        const Scenario view = checked_run().simulation().scenario();
        if (from_start) {
            Replay whole(recording());
            auto started = std::make_unique<LiveRun>(whole.start(context(), view));
            run_ = std::move(started);
            tuner_.restart();
            begin_record();
            timeline_.set_budget(timeline_budget(view));
            future_ = whole.recording();
            replay_ = std::move(whole);
            report_.replayed = true;
            note_change({});
        }
        set_running(true);
        replaying_ = true;
    });
}

Recording LiveLoop::recording() {
    const Simulation& simulation = checked_run().simulation();
    return future_.value_or(
        Recording{simulation.events(), simulation.clock().time(), simulation.clock().step()});
}

void LiveLoop::branch() {
    future_.reset();
    replay_.reset();
    if (leader_ == nullptr) replaying_ = false;
}

void LiveLoop::lead(bool is_alone, bool must_wait) {
    must_wait_ = must_wait;
    if (!run_) return;
    // Runs that are compared keep their kernels, so that equal settings give equal fields.
    if (is_alone && is_flat_out() && !wanted_ && !replaying_)
        attempt([&] { speed_up(std::min(elapsed_, 1.0)); });
    attempt([&] { move_on(); });
}

/// Moves the run to faster kernels, once they are ready.
void LiveLoop::speed_up(double seconds) {
    Simulation& simulation = run_->simulation();
    std::unique_ptr<LiveRun> better = tuner_.look(context(), simulation, seconds);
    if (!better) return;
    simulation.check();
    better->simulation().restore(simulation.keep(false));
    pacer_.catch_up();
    run_ = std::move(better);
}

void LiveLoop::move_on() {
    const auto simulation = [this]() -> Simulation& { return run_->simulation(); };
    ending_ &= !replaying_ && simulation().at_end();
    if (running_ && can_step() && !must_wait_ && !report_.restarted) {  // A run's first frame shows t = 0.
        stale_ |= pacer_.lead() > 0;
        pacer_.begin_frame(
            elapsed_, simulation().is_adaptive() ? std::nullopt : std::optional(simulation().clock().dt()),
            simulation().scenario().speed);
        while (running_ && !ending_ && pacer_.steps_due() > 0) {
            const std::int64_t before = rate_steps_;
            const double taken = advance(pacer_.steps_due());
            pacer_.spend(rate_steps_ - before, taken);
            if (seconds_since(last_turn_) > 1.5 * pacer_.interval()) break;
        }
    }
    for (; steps_asked_ > 0 && !ending_; --steps_asked_) advance(1);
    if (ending_ && (!running_ || pacer_.lead() == 0)) {
        ending_ = running_ = false;
        report_.reached_end = true;
    }
    if (!running_) pacer_.catch_up();
    // Measuring and showing the spectrum cost several steps, so at full speed some frames go without.
    const std::int64_t unchecked = simulation().clock().step() - simulation().sample().step;
    if (!is_flat_out() || unchecked >= 500 || seconds_since(last_check_) > 0.2) simulation().check();
    if (simulation().is_checked()) last_check_ = last_turn_;
}

double LiveLoop::advance(std::int64_t most) {
    stale_ = true;
    // A follower that a pause or a jump has left behind makes up for that as it was recorded.
    if (!(leader_ != nullptr ? leader_->replaying_ || !running_ : replaying_)) branch();
    if (future_) apply_due_events();
    if (replaying_ && leader_ == nullptr && !future_) {
        running_ = replaying_ = false;
        return 0;
    }
    Simulation& simulation = run_->simulation();
    const StepClock before = simulation.clock();
    const bool has_row =
        rows_.advance(simulation, replay_ ? std::min(most, replay_->steps_allowed(simulation)) : most);
    rate_steps_ += simulation.clock().step() - before.step();
    if (has_row) record();
    ending_ = leader_ == nullptr && !replaying_ && simulation.at_end();
    if (LiveRun::add_slots_if_short(run_)) {
        tuner_.restart();
        report_.replayed = true;
    }
    return before.time_to(run_->simulation().clock().time());
}

void LiveLoop::apply_due_events() {
    if (!replay_) replay_.emplace(*future_, run_->simulation().events());
    while (replay_->is_due(run_->simulation().clock())) {
        Simulation& simulation = run_->simulation();
        simulation.check();
        record();
        Replay::Outcome outcome = replay_->apply_next(simulation, context(), Scenario(simulation.scenario()));
        if (outcome.successor) {
            auto successor = std::make_unique<LiveRun>(std::move(outcome.successor));
            run_ = std::move(successor);
            tuner_.restart();
        }
        report_.replayed = true;
        if (!outcome.change.empty()) note_change(outcome.change);
    }
    if (!replay_->is_over(run_->simulation().clock())) return;
    future_.reset();
    replay_.reset();
}

std::int64_t LiveLoop::steps_to(double time) const {
    const StepClock& clock = run_->simulation().clock();
    if (run_->simulation().is_adaptive()) return time > clock.time() ? 1 : 0;
    return std::llround(std::clamp(std::floor(clock.time_to(time) / clock.dt() + 1e-6), 0.0, 1e9));
}

bool LiveLoop::is_behind() const {
    if (leader_ == nullptr || !leader_->run_ || has_failed_) return false;
    if (wanted_ && (!run_ || wanted_->restart || wanted_->from)) return true;
    return run_ && steps_to(leader_->shown_time()) > 0;
}

double LiveLoop::lead_time() const {
    if (leader_ == nullptr) return pacer_.lead();
    return leader_->run_ ? std::max(0.0, run_->simulation().clock().time() - leader_->shown_time()) : 0;
}

void LiveLoop::catch_up() {
    if (leader_ == nullptr || !leader_->run_ || !run_) return;
    stale_ |= leader_->stale_;
    if (leader_->has_jumped_ && !wanted_) jump_with_leader();
    if (!can_step() || has_failed_ || report_.restarted) return;
    attempt([&] {
        // Its timeline gets a state for each of the leader's, so that both can go back together.
        const auto keeps_next = [&] { return last_kept_time_ < leader_->last_kept_time_; };
        const auto keep_if_due = [&] {
            if (!keeps_next() || steps_to(leader_->last_kept_time_) > 0) return;
            run_->simulation().check();
            record();
            add_to_timeline();
            last_kept_time_ = std::max(last_kept_time_, leader_->last_kept_time_);
        };
        const Clock::time_point start = Clock::now();
        for (keep_if_due(); is_behind() && seconds_since(start) < 3 * pacer_.interval(); keep_if_due()) {
            const std::int64_t to_keep = keeps_next() ? steps_to(leader_->last_kept_time_) : INT64_MAX;
            advance(std::clamp<std::int64_t>(std::min(steps_to(leader_->shown_time()), to_keep), 1, 500));
        }
        if (leader_->run_->simulation().is_checked()) run_->simulation().check();
    });
}

void LiveLoop::jump_with_leader() {
    const double time = leader_->shown_time();
    std::shared_ptr<const Snapshot> best;
    for (const auto& snapshot : timeline_.snapshots()) {
        // An adaptive step that passes over the time is as near as it gets.
        const double last_step = snapshot->saved.numbers.at("solver/clock/last_dt").front();
        if (snapshot->time <= time || (snapshot->time - last_step < time && !(best && best->time == time)))
            best = snapshot;
    }
    last_kept_time_ = leader_->last_kept_time_;
    const Simulation& simulation = run_->simulation();
    const double now = simulation.clock().time();
    if (!best || (now <= time && now >= best->time)) return;
    wanted_ = {generation_, simulation.scenario(), run_->device().number, false, best};
    wanted_->is_view_only = report_.replayed = true;
    has_failed_ = false;
}

void LiveLoop::halt() {
    stale_ |= running_;
    running_ = replaying_ = false;
    pacer_.catch_up();
}

}  // namespace spinodal

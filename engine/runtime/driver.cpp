#include "engine/runtime/driver.hpp"

#include "engine/compute/failure.hpp"
#include "engine/runtime/setup.hpp"
#include "engine/scenario/writer.hpp"
#include "engine/solver/stability.hpp"

namespace spinodal {
namespace {

using Seconds = std::chrono::duration<double>;

/// A little faster than a 60 Hz screen. A CPU must leave time for drawing too.
double frame_interval(const Device& device) {
    return device.is_gpu ? 0.0162 : 0.033;
}

Driver::Clock::time_point after(Driver::Clock::time_point start, double seconds) {
    return start + std::chrono::duration_cast<Driver::Clock::duration>(Seconds(seconds));
}

/// The differences that bear on the run from here on, as a Row holds them.
std::string change_text(const Scenario& before, const Scenario& after, const Device& from, const Device& to) {
    std::string text;
    const auto add = [&](const std::string& name, const std::string& value) {
        text += (text.empty() ? "" : "; ") + name + " = " + (value.empty() ? "default" : value);
    };
    for (const Difference& difference : differences(before, after)) {
        if (difference.effect != Effect::none && difference.effect != Effect::restart)
            add(difference.path, difference.text);
    }
    if (from.number != to.number) add("device", to.name);
    return text;
}

}  // namespace

void Driver::request(Request request) {
    request.restart |= wanted_ && wanted_->restart;
    wanted_ = std::move(request);
}

void Driver::set_running(bool running) {
    running_ = running;
    rate_since_ = Clock::now();
    rate_steps_ = 0;
    stale_ = true;
}

void Driver::step() {
    set_running(false);
    ++steps_asked_;
}

void Driver::watch(const Watch& watch) {
    watch_ = watch;
    stale_ = true;
}

Capture Driver::capture(Quantity quantity) {
    if (!run_) throw InputError("There is no field to export yet.");
    attempt([&] { run_->simulation().check(); });
    return run_->capture(quantity, watch_.section);
}

std::optional<Driver::Clock::time_point> Driver::next_turn() const {
    if (!wanted_ && !build_.valid() && !stale_ && !(run_ && running_)) return std::nullopt;
    if (is_flat_out()) return last_turn_;
    return after(last_turn_, run_ ? pacer_.interval() : 0.01);
}

Report Driver::turn() {
    const double elapsed = Seconds(Clock::now() - last_turn_).count();
    last_turn_ = Clock::now();
    if (wanted_ && run_) attempt([&] { run_->simulation().check(); });
    try {
        reconcile();
    } catch (const std::exception& error) {
        report_.problem = {explain(error), true};
        settle();
    }
    if (run_) {
        const std::int64_t before = run_->simulation().clock().step();
        attempt([&] { move_on(elapsed); });
        if (!running_) {
            pacer_.catch_up();
            record();
        }
        if (stale_) attempt([&] { run_->publish(watch_, pacer_.lead(), target_); });
        pacer_.end_frame(Seconds(Clock::now() - last_turn_).count());
        rate_steps_ += run_->simulation().clock().step() - before;
    }
    steps_asked_ = 0;
    stale_ = false;
    measure_rate();
    report_.status = status();
    return std::exchange(report_, {});
}

void Driver::reconcile() {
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

    if (run_ && suits(*run_, device)) {
        if (!is_gathering_speed()) adopt(nullptr);
    } else if (built && suits(*built, device)) {
        adopt(std::move(built));
    } else if (!build_.valid()) {
        require_capable(device, wanted_->scenario);
        std::shared_ptr<Context>& context = contexts_[device.number];
        if (!context) context = target_.open(device);
        build_generation_ = wanted_->generation;
        build_ = std::async(std::launch::async, [context, scenario = wanted_->scenario] {
            return std::make_unique<LiveRun>(context, scenario);
        });
    }
}

/// Each change sends adaptive steps back to a short one. On a slow device a slider that is being dragged
/// would hold the time still, unless the next change waits a moment.
bool Driver::is_gathering_speed() const {
    const Simulation& simulation = run_->simulation();
    return is_flat_out() && simulation.is_adaptive() && simulation.sample().step < changed_step_ + 20 &&
           last_turn_ < after(changed_at_, 0.3);
}

bool Driver::suits(LiveRun& run, const Device& device) const {
    return run.device().number == device.number &&
           !needs_rebuild(run.simulation().scenario(), wanted_->scenario);
}

/// Carries out the request, on a run that was built for it or else on the current one.
void Driver::adopt(std::unique_ptr<LiveRun> built) {
    const Scenario& scenario = wanted_->scenario;
    LiveRun& next = built ? *built : *run_;
    const bool restart = wanted_->restart || !run_ ||
                         run_->simulation().scenario().size.size() != scenario.size.size() ||
                         run_->simulation().scenario().field_names() != scenario.field_names();
    std::string change;
    if (restart) {
        if (!built || next.simulation().scenario() != scenario) next.simulation().restart(scenario);
        report_.restarted = true;
        report_.rows.clear();
        ending_ = false;
        recorded_step_ = -1;
    } else {
        change = change_text(run_->simulation().scenario(), scenario, run_->device(), next.device());
        if (!change.empty()) record();
        if (built) next.simulation().continue_from(run_->simulation());
        next.simulation().retune(scenario);
    }
    if (built) {
        run_ = std::move(built);
        pacer_ = Pacer(frame_interval(run_->device()));
    }
    if (restart || !change.empty()) {
        changed_at_ = Clock::now();
        changed_step_ = run_->simulation().sample().step;
        pacer_.catch_up();
        rows_.restart(run_->simulation().clock());
        record(change);
    }
    settle();
}

void Driver::settle() {
    generation_ = wanted_->generation;
    wanted_.reset();
    stale_ = true;
}

void Driver::move_on(double elapsed) {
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

void Driver::advance(std::int64_t most) {
    stale_ = true;
    if (rows_.advance(run_->simulation(), most)) record();
    ending_ = run_->simulation().at_end();
}

/// Adds the current state's row, unless it has one and nothing has changed.
void Driver::record(std::string change) {
    const Sample& sample = run_->simulation().sample();
    if (std::exchange(recorded_step_, sample.step) != sample.step || !change.empty()) {
        report_.rows.push_back({sample, std::move(change)});
    }
}

void Driver::measure_rate() {
    const double seconds = Seconds(Clock::now() - rate_since_).count();
    if (running_ && run_ && (seconds < 0.5 || rate_steps_ == 0)) return;
    rate_ = running_ ? static_cast<double>(rate_steps_) / seconds : 0;
    rate_since_ = Clock::now();
    rate_steps_ = 0;
}

/// An error pauses the run.
void Driver::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        report_.problem = {explain(error), false};
        running_ = false;
        stale_ = true;
    }
}

Status Driver::status() const {
    Status status{generation_, devices_, std::nullopt, running_, wanted_ && build_.valid(), rate_};
    if (!run_) return status;
    const Simulation& simulation = run_->simulation();
    status.run = {simulation.scenario(),
                  simulation.resolved(),
                  run_->device(),
                  simulation.sample(),
                  simulation.structures()[simulation.scenario().shown_index()],
                  fastest_wavenumber(simulation.model(), simulation.sample().fields[0].mean,
                                     simulation.pipeline().grid().axes),
                  simulation.rejected_steps(),
                  simulation.warning()};
    return status;
}

}  // namespace spinodal

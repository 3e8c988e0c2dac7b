#include "engine/solver/stepping/implicit_stepper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace spinodal {

ImplicitStepper::ImplicitStepper(Space& space, DeviceModel& model)
    : space_(space), model_(model), solver_(make_stage_solver(space, model)), previous_(space.make_state()) {}

void ImplicitStepper::restart(const Scenario& scenario, const SafeStep& safe, Change change) {
    const Scheme* earlier = std::exchange(scheme_, &scheme_of(scenario));
    const bool adapts = !scenario.has_fixed_step() && scheme_->tolerance > 0;
    const bool goes_on = change == Change::gentle && scheme_ == earlier && is_adaptive() && adapts &&
                         settings_.dealias == scenario.dealias_divisor();
    tolerance_ = adapts
                     ? std::optional(scenario.tolerance.value_or(default_tolerance(*scheme_, model_.host())))
                     : std::nullopt;
    // With fixed steps no error control watches over sloppy solves.
    settings_ = {.dealias = scenario.dealias_divisor(),
                 .newton_cap = static_cast<int>(scenario.newton_iterations),
                 .newton_tolerance = scenario.newton_tolerance.value_or(adapts ? *tolerance_ / 10 : 1e-9),
                 .cg_cap = static_cast<int>(scenario.cg_iterations),
                 .cg_tolerance = scenario.cg_tolerance.value_or(adapts ? scheme_->cg_tolerance : 1e-4),
                 .is_watched = adapts};
    solver_->configure(settings_);
    if (!goes_on) method_.reset();
    while (memory_.size() > scheme_->states) memory_.pop_back();
    while (memory_.size() < scheme_->states) memory_.push_back(space_.make_state());
    controller_.restart(*scheme_, tolerance_.value_or(0), scenario.step, safe, method_ != nullptr);
    events_ = Events(model_.host(), safe.means);
    splits_failed_steps_ = scenario.scheme == "auto";
    seed_ = scenario.seed;
    first_ = true;
    steps_near_cap_ = 0;
}

void ImplicitStepper::resolve(Scenario& scenario, const StepClock& clock) const {
    scenario.scheme = scheme_->name;
    scenario.tolerance = tolerance_;
    if (!is_adaptive()) scenario.step = clock.dt();
    scenario.newton_tolerance = settings_.newton_tolerance;
    scenario.cg_tolerance = settings_.cg_tolerance;
}

std::optional<Effort> ImplicitStepper::advance(Buffer& state, Buffer& fields, StepClock& clock,
                                               std::int64_t /*steps*/, double stop, const Vet& vet) {
    effort_ = {};
    solver_->show_in(fields);
    try {
        is_adaptive() ? adaptive_step(state, clock, stop, vet) : fixed_step(state, clock, stop, vet);
    } catch (const StepFailed&) {
        method_.reset();
        throw;
    }
    return effort_;
}

std::string ImplicitStepper::warning() const {
    if (steps_near_cap_ < 100) return {};
    return "The steps cannot grow, since the solves keep coming close to their caps. Raise "
           "time.newton_iterations and time.cg_iterations.";
}

const Buffer* ImplicitStepper::fields_before(const Buffer& state, double share) {
    solver_->set_guess({{1 - share, state}, {share, previous_}});
    return &solver_->to_fields(solver_->guess());
}

void ImplicitStepper::exchange(const Archive& whole) {
    // "auto" may have chosen otherwise when it was saved. Another scheme's history is of no use.
    std::string name = scheme_->name;
    whole("scheme", name);
    if (name != scheme_->name) return;
    const Archive archive = whole.part("implicit");
    controller_.exchange(archive);
    solver_->exchange(archive);
    archive("part", part_);
    archive("first", first_);
    archive("steps_near_cap", steps_near_cap_);
    bool started = method_ != nullptr;
    archive("started", started);
    if (!started) return;
    if (archive.is_loading()) method_ = scheme_->make(*solver_, memory_, 0);
    method_->exchange(archive);
    for (std::size_t i = 0; i < scheme_->history; ++i) archive(fmt::format("memory{}", i), memory_[i]);
}

void ImplicitStepper::start(const Buffer& state, double time, double span) {
    if (is_adaptive() || scheme_->needs_rate) {
        solver_->find_change(state, time, span);
        memory_[0].copy_from(solver_->lag());
    } else if (!memory_.empty()) {
        memory_[0].clear();
    }
    method_ = scheme_->make(*solver_, memory_, span);
}

void ImplicitStepper::adaptive_step(Buffer& state, StepClock& clock, double stop, const Vet& vet) {
    const double time = clock.time();
    const double left = clock.time_to(stop);
    if (!method_) {
        const double span = controller_.grid_time();
        start(state, std::max(time, events_.limit(time, std::min(span, left)).times.low), span);
        controller_.start(solver_->sizes(state));
    }
    controller_.look_ahead(time, events_.limit(time, controller_.grid_time()).dt);
    if (model_.host().has(&FieldEquation::updated)) controller_.cap_for_updates(time, 1);
    for (;;) {
        const double proposed = evened(controller_.next_step(), left);
        const CalmStep calm = events_.limit(time, proposed);
        const Step step{time, calm.dt, calm.times};
        if (step.dt < proposed) controller_.cap(step.dt);
        const bool lands = step.dt == left;
        const double end = lands ? stop : time + step.dt;

        solver_->set_cg_tolerance(settings_.cg_tolerance / controller_.strictness(step.dt));
        Failure failure = method_->attempt(state, step);
        ErrorEstimate estimate;
        Controller::Judgement judged;
        if (failure == Failure::none) {
            estimate = method_->estimate_error(step.dt);
            solver_->start_sizes(state);
            if (!drops_round_off()) vet.preview(solver_->guess(), solver_->has_shown_guess(), end);
            failure = solver_->finish_correction();
        }
        if (failure == Failure::none) {
            const std::vector<FieldSizes> sizes =
                solver_->finish_sizes(scheme_->has_maximum_norm && !model_.host().has_bounds());
            judged = controller_.judge(sizes, estimate, solver_->floors(sizes), step.dt);
            if (!controller_.passes(judged.error)) failure = Failure::error;
            if (drops_round_off()) solver_->drop_round_off(sizes);
        }
        const Effort spent = solver_->take_effort();
        effort_.newton += spent.newton;
        effort_.cg += spent.cg;
        // A field that round-off alone moves would hold the steps back for ever. That may be behind any
        // rejection, and where it is likely, the same step is tried again.
        const bool is_suspect = failure == Failure::newton_cap || (judged.is_erratic && judged.error > 0.1);
        if (is_suspect && solver_->renew_round_off()) continue;
        if (failure == Failure::error) solver_->renew_round_off();
        if (failure == Failure::none) failure = vetted(end, vet);

        if (failure == Failure::none) {
            controller_.accept(step.dt, judged.error, estimate.power, !spent.near_cap);
            if (std::isinf(stop)) controller_.cap_for_endless_run();
            steps_near_cap_ = spent.near_cap ? steps_near_cap_ + 1 : 0;
            accept(state, step.dt);
            clock.take(step.dt, lands ? std::optional(stop) : std::nullopt);
            if (calm.ends_at_switch) method_.reset();
            return;
        }
        ++effort_.rejected;
        controller_.reject(step.dt, failure == Failure::error ? std::optional(judged.error) : std::nullopt,
                           estimate.power);
        if (controller_.has_stalled())
            throw StepFailed(fmt::format("Even with a step of {:.2g}, {}", step.dt, explain(failure)));
    }
}

void ImplicitStepper::fixed_step(Buffer& state, StepClock& clock, double stop, const Vet& vet) {
    const double time = clock.time();
    const std::int64_t number = clock.step();
    const double dt = clock.advance(1, stop).dt;
    double longest = dt;
    std::int64_t attempts = 0;
    for (double left = dt; left > 0;) {
        if (!method_) part_ = std::min(dt / 4096, controller_.grid_time() / 4);
        const double most = scheme_->starts_short ? std::min(longest, 1.5 * part_) : longest;
        const double now = time + (dt - left);
        const CalmStep calm = events_.limit(now, left / std::ceil(left / most), dt);
        const Step step{now, calm.dt, calm.times};
        if (!method_) start(state, step.at(0), part_);
        solver_->set_draw(noise_draw(seed_, number, attempts++));

        const bool is_last = step.dt >= left;
        const double end = is_last ? clock.time() : now + step.dt;
        Failure failure = method_->attempt(state, step);
        if (failure == Failure::none) {
            vet.preview(solver_->guess(), solver_->has_shown_guess(), end);
            failure = solver_->finish_correction();
        }
        if (failure == Failure::newton_cap && solver_->renew_round_off()) continue;
        if (failure == Failure::none) failure = vetted(end, vet);
        if (failure == Failure::none || failure == Failure::energy_rose) {
            accept(state, step.dt);
            part_ = step.dt;
            left = is_last ? 0 : left - step.dt;
            longest *= 1.5;
            if (calm.ends_at_switch) method_.reset();
        } else if (splits_failed_steps_ && step.dt > 1e-6 * controller_.grid_time()) {
            longest = step.dt / 2;
            ++effort_.rejected;
        } else {
            throw StepFailed(fmt::format("With the fixed step of {:g}, {}", dt, explain(failure)));
        }
    }
    const Effort spent = solver_->take_effort();
    effort_.newton = spent.newton;
    effort_.cg = spent.cg;
}

Failure ImplicitStepper::vetted(double time, const Vet& vet) {
    const Failure verdict =
        vet.verdict(solver_->guess(), solver_->has_shown_guess(), time, !drops_round_off());
    // Dealiasing cuts the initial field down, and that may cost energy.
    return verdict == Failure::energy_rose && first_ && settings_.dealias != 0 ? Failure::none : verdict;
}

void ImplicitStepper::accept(Buffer& state, double dt) {
    method_->accept(dt);
    solver_->count_step();
    std::swap(previous_, state);
    std::swap(state, solver_->guess());
    first_ = false;
}

std::string ImplicitStepper::explain(Failure failure) const {
    const std::string cure = model_.host().is_noisy() ? "Set a shorter time.step, or weaken the noise."
                             : !is_adaptive() ? "Lower time.step, or remove it to let the steps adapt."
                             : model_.host().is_plain
                                 ? "Check that model.free_energy is smooth, has a minimum, and is defined "
                                   "where the field is heading."
                                 : "Check that the equations are smooth and defined where the fields are "
                                   "heading, and that their solution stays finite.";
    switch (failure) {
    case Failure::cg_cap:
        // So short a step would need few iterations, were the fields sound.
        if (is_adaptive() && settings_.cg_cap >= Scenario().cg_iterations)
            return "the linear solve did not converge. " + cure;
        return fmt::format(
            "the linear solve did not converge in {} iterations. Raise time.cg_iterations or "
            "time.cg_tolerance.",
            settings_.cg_cap);
    case Failure::newton_cap:
        return fmt::format("Newton's method did not converge in {} iterations. {}{}", settings_.newton_cap,
                           cure, is_adaptive() ? "" : " Or raise time.newton_iterations.");
    case Failure::not_convex: return "the implicit equation has no single solution. " + cure;
    case Failure::left_domain: return "the argument of a logarithm falls below 0. " + cure;
    case Failure::blew_up: return "the field blew up. " + cure;
    default: return "the error is over time.tolerance, or the energy rises. " + cure;
    }
}

std::unique_ptr<Stepper> make_implicit_stepper(Space& space, DeviceModel& model) {
    return std::make_unique<ImplicitStepper>(space, model);
}

}  // namespace spinodal

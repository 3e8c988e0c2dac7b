// How a Simulation takes its steps, checks them, and stops.

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "engine/run/simulation/advice.hpp"
#include "engine/run/simulation/simulation.hpp"
#include "engine/solver/stepping/schemes.hpp"

namespace spinodal {

void Simulation::advance(std::int64_t steps) {
    run_ahead(steps);
    check();
}

void Simulation::run_ahead(std::int64_t steps) {
    if (!health_.fault().empty()) throw BlowUp(health_.fault() + " So the run stopped there.");
    const double stop = next_stop();
    const std::int64_t last = clock().step() + std::min<std::int64_t>(steps, std::int64_t{1} << 60);
    try {
        while (clock().step() < last && clock().time() != stop) {
            if (solver_->stop) {
                step_watching_stop(stop);
                if (has_stopped()) return;
            } else if (std::optional<VettedStep> step = take_steps(last - clock().step(), stop)) {
                accept(std::move(*step));
            }
        }
    } catch (const BlowUp&) {
        throw;
    } catch (const InputError& failure) {
        run_.roll_back();
        give_up("No step could follow", failure.what());
    }
}

std::optional<Simulation::VettedStep> Simulation::take_steps(std::int64_t steps, double stop) {
    if (solver_->slot_labels) regroup_slots();
    try {
        return try_steps(steps, stop);
    } catch (const StepFailed&) {
        if (!model().has(&FieldEquation::improved) || !model().is_driven()) throw;
    }
    // Where a formula of the time jumps, so does a solution, however short the step.
    run_.roll_back();
    solver_->model.set_time(clock().time() + 1e-6 * std::max(clock().time(), safe_.grid_time));
    solver_->after_step.value().settle(run_.state);
    return try_steps(steps, stop);
}

std::optional<Simulation::VettedStep> Simulation::try_steps(std::int64_t steps, double stop) {
    std::optional<AfterStep>& after_step = solver_->after_step;
    Measurement next;
    const auto start_measuring = [&](const Buffer& candidate, bool has_fields) {
        if (!has_fields || after_step || solver_->derived->exist())
            solver_->to_fields(candidate, run_.fields);
        solver_->meter->start(solver_->derived->latest(candidate), run_.fields);
    };
    // A solve would wait anyway, and might fail on a state that is about to be rejected.
    const bool previews = !after_step && !solver_->derived->exist() && !solver_->meter->has_solves();
    const auto preview = [&](const Buffer& candidate, bool has_fields, double time) {
        if (!previews) return;
        const double stage_time = model().time();
        solver_->model.set_time(time);
        start_measuring(candidate, has_fields);
        solver_->model.set_time(stage_time);
    };
    const auto verdict = [&](Buffer& candidate, bool has_fields, double time, bool is_previewed) {
        solver_->model.set_time(time);
        if (after_step && after_step->finish(candidate, run_.state)) return Failure::blew_up;
        if (!previews || !is_previewed) start_measuring(candidate, has_fields);
        next = solver_->meter->finish();
        return health_.verdict(next);
    };
    const Stepper::Vet vet{preview, verdict};
    if (after_step && scheme_named(scheme()).kind == Scheme::Kind::semi_implicit) {
        if (!before_step_) before_step_ = solver_->space.make_state();
        before_step_->copy_from(run_.state);
    }
    if (const std::optional<Effort> effort =
            solver_->stepper->advance(run_.state, run_.fields, run_.clock, after_step ? 1 : steps, stop, vet))
        return VettedStep{std::move(next), *effort};
    if (after_step && after_step->finish(run_.state, before_step_.value()))
        throw StepFailed("A nonlinear solve has found no solution. Lower time.step, or remove it.");
    if (after_step || solver_->derived->exist()) solver_->to_fields(run_.state, run_.fields);
    return std::nullopt;
}

void Simulation::accept(VettedStep step) {
    step.measured.sample.newton_iterations = step.effort.newton;
    step.measured.sample.cg_iterations = step.effort.cg;
    rejected_steps_ += step.effort.rejected;
    const Failure verdict = health_.verdict(step.measured);
    accept(std::move(step.measured), verdict);
}

double Simulation::find_stop_value() {
    return solver_->stop ? solver_->stop->means(solver_->derived->latest(run_.state))[0] : -1;
}

/// A step that passes the time is taken back. The next aims at it by the Illinois variant of the secant rule,
/// which halves the value at an end that stays.
void Simulation::step_watching_stop(double stop) {
    constexpr int most_attempts = 40;
    const double resolution = std::max(1e-8, 10 * epsilon(pipeline().precision()));
    std::optional<std::pair<double, double>> beyond;  // A time past it, and the value then.
    double weight_before = 1;
    double aim = stop;
    for (int attempts = 0;;) {
        const double before = clock().time();
        std::optional<VettedStep> step = take_steps(1, aim);
        const double now = clock().time();
        const double value = find_stop_value();
        const bool has_risen = value > 0 && stop_value_ <= 0;
        const bool is_near = !(value / (value - stop_value_) * (now - before) > resolution * now) ||
                             now - before <= 2 * resolution * now || attempts == most_attempts;
        if (has_risen && !is_near) {
            run_.roll_back();
            solver_->stepper->restart(scenario_, safe_, Change::sharp);
            solver_->stepper->set_state_figures(
                {ranges(run_.good().sample), run_.good().curvatures, run_.good().least_log_argument});
            weight_before /= beyond ? 2 : 1;
            beyond = {now, value};
        } else {
            step ? accept(std::move(*step)) : check();
            stop_value_ = value;
            if (has_risen) stopped_at_ = now;
            if (std::isinf(stop) && !has_risen && clock().last_dt() > 1e9 * safe_.dt)
                throw StepFailed(
                    "The fields have come to rest, and time.stop has not risen above 0. Give time.end too.");
            if (has_risen || !beyond || now >= beyond->first) return;
            if (now < aim) continue;
            beyond->second /= weight_before == 1 && attempts > 1 ? 2 : 1;
            weight_before = 1;
        }
        attempts = std::min(attempts + 1, most_attempts);
        const double below = weight_before * stop_value_;
        const double share = std::isfinite(below) && below < 0 && attempts < most_attempts / 4
                                 ? below / (below - beyond->second)
                                 : 0.5;
        aim = std::min(beyond->first,
                       std::lerp(clock().time(), beyond->first, share) + resolution * beyond->first / 2);
    }
}

void Simulation::check() {
    run_.surveyed();
    if (is_checked()) return;
    Measurement next;
    try {
        next = run_.measure();
    } catch (const StepFailed& failure) {
        run_.roll_back();
        give_up("No step could follow", failure.what());
    }
    const Failure verdict = health_.verdict(next);
    if (verdict == Failure::blew_up || verdict == Failure::left_domain)
        stop_before_blow_up(run_.unchecked_steps());
    accept(std::move(next), verdict);
}

void Simulation::accept(Measurement next, Failure verdict) {
    run_.accept(std::move(next));
    health_.review(verdict, scenario_);
    full_sample_.reset();
}

/// Replays the failed batch step by step, for as long as the energy falls and the fields stay in bounds.
void Simulation::stop_before_blow_up(std::int64_t steps) {
    run_.roll_back();
    for (; steps > 0; --steps) {
        run_ahead(1);
        Measurement next = run_.measure();
        const bool leapt = clock().step() > 1 && next.sample.extent() > 4 * sample().extent();
        if (health_.verdict(next) != Failure::none || leapt) break;
        accept(std::move(next), Failure::none);
    }
    run_.roll_back();

    give_up("The field blew up after",
            blow_up_cure(scenario_, sample(), clock().dt(), resolved().stabilizer.value_or(0),
                         safe_step(model(), solver_->space.grid(), ranges(sample()), scenario_.end)));
}

void Simulation::give_up(const char* what, const std::string& cure) const {
    const std::string when = fmt::format("t = {:g} (step {})", clock().time(), clock().step());
    if (is_running_away(model(), ranges(sample())))
        throw BlowUp(fmt::format("The run stopped at {}. {}", when, runaway_text(sample())));
    throw BlowUp(
        fmt::format("{} {}, so the run stopped there, on its last good state. {}", what, when, cure));
}

}  // namespace spinodal

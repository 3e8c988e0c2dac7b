#include "engine/solver/implicit_stepper.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace spinodal {
namespace {

/// What a step may be off by straight after a gentle change, as a share of the pattern, and by how much that
/// then falls with each step.
constexpr double most_error = 0.01;
constexpr double leeway_lost = 2;

}  // namespace

ImplicitStepper::ImplicitStepper(Space& space, DeviceModel& model)
    : model_(model),
      solver_(make_stage_solver(space, model)),
      memory_{space.make_state(), space.make_state(), space.make_state()},
      previous_(space.make_state()) {}

void ImplicitStepper::restart(const Scenario& scenario, const SafeStep& safe, Change change) {
    const SchemeInfo* earlier = std::exchange(info_, &scheme_of(scenario));
    const bool goes_on = change == Change::gentle && info_ == earlier && is_adaptive() &&
                         !scenario.has_fixed_step() && settings_.dealias == scenario.dealias_divisor();
    first_step_ = scenario.step;
    error_unit_ = info_->is_relative ? 1 : safe.field_unit;
    tolerance_ = scenario.has_fixed_step()
                     ? std::nullopt
                     : std::optional(scenario.tolerance.value_or(info_->tolerance * error_unit_));
    // With fixed steps no error control watches over sloppy solves.
    settings_ = {.dealias = scenario.dealias_divisor(),
                 .newton_cap = static_cast<int>(scenario.newton_iterations),
                 .newton_tolerance = scenario.newton_tolerance.value_or(
                     (tolerance_ ? *tolerance_ / error_unit_ / 10 : 1e-9) * safe.field_unit),
                 .cg_cap = static_cast<int>(scenario.cg_iterations),
                 .cg_tolerance = scenario.cg_tolerance.value_or(tolerance_ ? info_->cg_tolerance : 1e-4),
                 .confirms_roughly = tolerance_ && info_->multistep};
    solver_->configure(settings_);
    if (!goes_on) scheme_.reset();
    leeway_ = scheme_ ? std::max(1.0, most_error / (*tolerance_ / error_unit_)) : 1;
    first_ = true;
    steps_near_cap_ = 0;
    parameter_scales_.assign(model_.host().drives_at(0).size(), 0);
    model_time_ = safe.dt;
    grid_time_ = safe.grid_time;
}

void ImplicitStepper::resolve(Scenario& scenario, const StepClock& /*clock*/) const {
    scenario.scheme = info_->name;
    scenario.tolerance = tolerance_;
    scenario.newton_tolerance = settings_.newton_tolerance;
    scenario.cg_tolerance = settings_.cg_tolerance;
}

std::optional<Effort> ImplicitStepper::advance(Buffer& state, Buffer& fields, StepClock& clock,
                                               std::int64_t /*steps*/, double stop, const Vet& vet) {
    effort_ = {};
    has_fields_ = solver_->show_in(fields);
    try {
        if (is_adaptive()) {
            adaptive_step(state, clock, stop, vet);
        } else {
            const double time = clock.time();
            fixed_step(state, time, clock.advance(1, stop).dt, vet);
        }
    } catch (const StepFailed&) {
        scheme_.reset();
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
    solver_->combine(solver_->guess(), {{1 - share, state}, {share, previous_}});
    return &solver_->to_fields(solver_->guess());
}

void ImplicitStepper::exchange(const Archive& whole) {
    const Archive archive = whole.part("implicit");
    archive("model_time", model_time_);
    archive("grid_time", grid_time_);
    archive("dt", dt_);
    archive("first", first_);
    if (archive.has("leeway")) archive("leeway", leeway_);
    archive("steps_near_cap", steps_near_cap_);
    archive("parameter_scales", parameter_scales_);
    if (parameter_scales_.size() != model_.host().drives_at(0).size()) archive.refuse("parameter_scales");
    bool started = scheme_ != nullptr;
    archive("started", started);
    if (!started) return;
    if (archive.is_loading()) scheme_ = info_->make(*solver_, memory_, 0);
    scheme_->exchange(archive);
    for (std::size_t i = 0; i < memory_.size(); ++i) archive(fmt::format("memory{}", i), memory_.at(i));
}

void ImplicitStepper::start(const Buffer& state, double span, bool with_rate) {
    if (with_rate) {
        solver_->find_change(state, span, memory_[0]);
    } else {
        memory_[0].clear();
    }
    scheme_ = info_->make(*solver_, memory_, span);
}

void ImplicitStepper::adaptive_step(Buffer& state, StepClock& clock, double stop, const Vet& vet) {
    if (!scheme_) {
        start(state, grid_time_, true);
        // The error of a first-order step goes with the square of the change that it makes.
        const double share = solver_->largest(memory_[0]) / solver_->largest(state);
        dt_ = first_step_.value_or(
            share > 0 ? std::min(model_time_, 0.1 * std::sqrt(*tolerance_ / error_unit_) * grid_time_ / share)
                      : model_time_);
        dt_ = std::max(dt_, 1e-6 * grid_time_);
    }
    if (model_.host().is_driven()) dt_ = follow_schedules(clock.time(), dt_);
    for (;; ++effort_.rejected) {
        // The last few steps before a stop are made equal, so that none is a sliver.
        const double left = clock.time_to(stop);
        const double steps = std::ceil(left / dt_ - 1e-6);
        const double dt = steps <= 4 ? left / std::max(1.0, steps) : dt_;

        Failure failure = scheme_->attempt(state, clock.time(), dt);
        const Effort spent = solver_->take_effort();
        effort_.newton += spent.newton;
        effort_.cg += spent.cg;
        double error = failure == Failure::none ? scheme_->error(dt, *tolerance_) : 0;
        // What the leeway excuses is no reason for the steps to grow.
        const bool is_excused = error > 1;
        if (const double steady = scheme_->steady_error(); error > steady)
            error = std::max(steady, error / leeway_);
        if (!(error <= 1)) failure = Failure::error;
        if (failure == Failure::none) failure = vet(solver_->guess(), has_fields_);
        // Dealiasing cuts the initial field down, and that may cost energy.
        if (failure == Failure::energy_rose && first_ && settings_.dealias != 0) failure = Failure::none;

        if (failure == Failure::none) {
            const double ratio =
                std::min(scheme_->step_ratio(error), spent.near_cap || is_excused ? 1.0 : INFINITY);
            steps_near_cap_ = spent.near_cap ? steps_near_cap_ + 1 : 0;
            accept(state, dt);
            leeway_ = std::max(1.0, leeway_ / leeway_lost);
            clock.take(dt, steps <= 1 ? std::optional(stop) : std::nullopt);
            // A step that a stop cut short says little about the next.
            dt_ = ratio >= 1 ? std::max(dt_, dt * ratio) : dt * ratio;
            if (std::isinf(stop))
                dt_ = std::min(dt_, 1e10 * model_time_);  // At equilibrium the time would overflow.
            return;
        }
        dt_ = dt * (failure == Failure::error && std::isfinite(error)
                        ? std::max(0.05, scheme_->step_ratio(error))
                        : 0.5);
        if (dt_ < 1e-9 * grid_time_)
            throw StepFailed(fmt::format("Even with a step of {:.2g}, {}", dt, explain(failure)));
    }
}

void ImplicitStepper::fixed_step(Buffer& state, double time, double dt, const Vet& vet) {
    if (!scheme_) {
        dt_ = info_->multistep ? std::min(dt / 4096, grid_time_ / 4) : dt;
        start(state, dt_, info_->multistep);
    }
    // A multistep scheme works its way up to a step in parts, which keeps its order.
    for (double left = dt; left > 0;) {
        const double parts = info_->multistep ? std::ceil(left / (1.5 * dt_)) : 1;
        dt_ = left / parts;
        Failure failure = scheme_->attempt(state, time + (dt - left), dt_);
        left = parts > 1 ? left - dt_ : 0;
        if (failure == Failure::none && left == 0) failure = vet(solver_->guess(), has_fields_);
        if (failure != Failure::none && failure != Failure::energy_rose) {
            throw StepFailed(fmt::format("With the fixed step of {:g}, {}", dt, explain(failure)));
        }
        accept(state, dt_);
    }
    effort_ = solver_->take_effort();
}

/// A mixture at rest makes no error, and its steps would leap over a quench. So they are cut to end before
/// anything that drives it has changed by a twentieth.
double ImplicitStepper::follow_schedules(double time, double dt) {
    constexpr int parts = 16;
    const std::vector<double> now = model_.host().drives_at(time);
    for (std::size_t i = 0; i < now.size(); ++i)
        parameter_scales_[i] = std::max(parameter_scales_[i], std::abs(now[i]));
    const auto is_calm_after = [&](double span) {
        const std::vector<double> later = model_.host().drives_at(time + span);
        for (std::size_t i = 0; i + 1 < now.size(); ++i) {
            if (std::abs(later[i] - now[i]) > parameter_scales_[i] / 20) return false;
        }
        return true;
    };
    for (; dt > grid_time_; dt = std::max(grid_time_, dt / parts)) {
        int calm = 0;
        while (calm < parts && is_calm_after(dt * (calm + 1) / parts)) ++calm;
        if (calm > 0) return std::max(grid_time_, dt * calm / parts);
    }
    return dt;
}

void ImplicitStepper::accept(Buffer& state, double dt) {
    scheme_->accept(dt);
    std::swap(previous_, state);
    std::swap(state, solver_->guess());
    first_ = false;
}

std::string ImplicitStepper::explain(Failure failure) const {
    const std::string cure = !is_adaptive() ? "Lower time.step, or remove it to let the steps adapt."
                             : model_.host().is_plain
                                 ? "Check that model.free_energy is smooth, has a minimum, and is defined "
                                   "where the field is heading."
                                 : "Check that the equations are smooth and defined where the fields are "
                                   "heading, and that their solution stays finite.";
    switch (failure) {
    case Failure::cg_cap:
        return fmt::format(
            "the linear solve did not converge in {} iterations. Raise time.cg_iterations or "
            "time.cg_tolerance.",
            settings_.cg_cap);
    case Failure::newton_cap:
        return fmt::format(
            "Newton's method did not converge in {} iterations. {} Or raise time.newton_iterations.",
            settings_.newton_cap, cure);
    case Failure::not_convex: return "the implicit equation has no single solution. " + cure;
    case Failure::blew_up: return "the field blew up. " + cure;
    default: return "the error is over time.tolerance, or the energy rises. " + cure;
    }
}

std::unique_ptr<Stepper> make_implicit_stepper(Space& space, DeviceModel& model) {
    return std::make_unique<ImplicitStepper>(space, model);
}

}  // namespace spinodal

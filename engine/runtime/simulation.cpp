#include "engine/runtime/simulation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "engine/analysis/resolution.hpp"
#include "engine/fft/backends.hpp"
#include "engine/fft/resample.hpp"
#include "engine/runtime/setup.hpp"
#include "engine/scenario/writer.hpp"
#include "engine/solver/initial.hpp"
#include "engine/solver/stability.hpp"

namespace spinodal {
namespace {

std::unique_ptr<Pipeline> pipeline_for(const std::shared_ptr<Context>& context, const Scenario& scenario) {
    require_capable(context->device(), scenario);
    return make_pipeline(context, grid_of(scenario), precision_of(scenario), scenario.backend);
}

double extent(const Sample& sample) {
    return std::max(std::abs(sample.min), std::abs(sample.max));
}

FieldRange range(const Sample& sample) {
    return {sample.min, sample.mean, sample.max};
}

/// The first output time or end after `time`; infinity where there is none.
double next_stop(const Scenario& scenario, double time) {
    const auto& times = scenario.output_times;
    const auto output = std::upper_bound(times.begin(), times.end(), time);
    const double stop = output == times.end() ? std::numeric_limits<double>::infinity() : *output;
    return scenario.end > time ? std::min(stop, *scenario.end) : stop;
}

}  // namespace

Simulation::Simulation(const std::shared_ptr<Context>& context, const Scenario& scenario)
    : Simulation(pipeline_for(context, scenario), scenario) {}

Simulation::Simulation(std::unique_ptr<Pipeline> pipeline, Scenario scenario)
    : scenario_(std::move(scenario)),
      pipeline_(std::move(pipeline)),
      model_(*pipeline_, model_of(scenario_)),
      state_(pipeline_->make_spectrum()),
      field_(pipeline_->make_field()),
      good_state_(pipeline_->make_spectrum()) {
    auto meter =
        std::async(std::launch::async, [&] { meter_.emplace(*pipeline_, model_, scenario_.probes); });
    if (is_implicit(scenario_)) {
        implicit_.emplace(*pipeline_, model_);
    } else {
        scheme_.emplace(*pipeline_, model_);
        scheme_->advance(state_, 1, 0, settings_);  // Some drivers finish compiling at the first launch.
    }
    meter.get();
    restart(scenario_);
}

void Simulation::restart(const Scenario& scenario) {
    const std::int64_t transforms_before = pipeline_->transforms();
    try {
        write_initial_field(field_, model_of(scenario), pipeline_->grid(), scenario.seed,
                            field_key(scenario.fields.front(), "initial"));
    } catch (const KeyError&) {
        roll_back();
        throw;
    }
    pipeline_->forward(field_, state_);
    begin(scenario, {});
    transforms_at_start_ = transforms_before;
    rejected_steps_ = 0;
}

void Simulation::retune(const Scenario& scenario) {
    const auto alters_steps = [](const Difference& change) {
        return change.effect == Effect::live && change.path != "time.end" && change.path != "output.times";
    };
    if (std::ranges::none_of(differences(scenario_, scenario), alters_steps)) {
        scenario_ = scenario;  // An automatic step, or the history of steps, stays as it is.
        return;
    }
    shift_mean(scenario_, scenario);
    begin(scenario, clock_);
}

void Simulation::continue_from(const Simulation& other) {
    state_.write(resample(other.state_.read(), other.pipeline_->layout(), pipeline_->layout()));
    shift_mean(other.scenario_, scenario_);
    begin(scenario_, other.clock_);
}

void Simulation::advance(std::int64_t steps) {
    run_ahead(steps);
    check();
}

void Simulation::run_ahead(std::int64_t steps) {
    if (steps <= 0) return;
    const double stop = next_stop(scenario_, clock_.time());
    if (implicit_) {
        for (; steps > 0 && clock_.time() != stop; --steps) take_implicit_step(stop);
        return;
    }
    while (steps > 0 && clock_.time() != stop) {
        const StepClock::Stride stride = clock_.advance(steps, stop);
        scheme_->advance(state_, stride.steps, stride.dt, settings_);
        steps -= stride.steps;
    }
    pipeline_->finish_inverse(field_);
}

void Simulation::check() {
    if (is_checked()) return;
    Measurement next = meter_->measure(state_, field_);
    if (blew_up(next)) stop_before_blow_up(clock_.step() - good_clock_.step());
    vet(std::move(next));
}

void Simulation::take_implicit_step(double stop) {
    Measurement next;
    try {
        const Effort effort = implicit_->step(state_, clock_, stop, [&](const Buffer& candidate) {
            pipeline_->inverse(candidate, field_);
            next = meter_->measure(candidate, field_);
            return blew_up(next)       ? Failure::blew_up
                   : energy_rose(next) ? Failure::energy_rose
                                       : Failure::none;
        });
        next.sample.newton_iterations = effort.newton;
        next.sample.cg_iterations = effort.cg;
    } catch (const StepFailed& failure) {
        roll_back();
        throw BlowUp(fmt::format(
            "No step could follow t = {:g} (step {}), so the run stopped there, on its last good state. {}",
            clock_.time(), clock_.step(), failure.what()));
    }
    rejected_steps_ += implicit_->take_rejections();
    vet(std::move(next));
}

/// Accepts a state that is finite, with any warning that it calls for.
void Simulation::vet(Measurement next) {
    const bool rose = energy_rose(next) && !is_adaptive();
    if (rose && warning_.empty()) {
        warning_ = fmt::format(
            "The energy rose by t = {:g}, so the step of {:g} is too long to be accurate. Lower time.step, "
            "or remove it{}.",
            clock_.time(), clock_.dt(), implicit_ ? "" : ", or raise time.stabilizer");
    }
    accept(std::move(next), !rose);
    if (warning_.empty() && implicit_ && implicit_->is_held_by_a_cap()) {
        warning_ =
            "The steps cannot grow, since the solves keep coming close to their caps. Raise "
            "time.newton_iterations and time.cg_iterations.";
    }
    if (warning_.empty()) check_resolution();
}

void Simulation::check_resolution() {
    // A rough start, or round-off on a flat field, has a heavy tail too.
    const Grid& grid = pipeline_->grid();
    const int dealias = scenario_.dealias_divisor();
    const double damping =
        model().mobility * model().kappa * std::pow(cutoff_wavenumber(grid, dealias), 2 + 2 * model().order);
    const bool flat = sample().max - sample().min < 1e4 * epsilon(pipeline_->precision()) * extent(sample());
    if (flat || !(damping * (clock_.time() - began_at_) > 20)) return;
    if (const std::optional<Grid> finer = finer_grid_needed(structure(), grid, dealias)) {
        warning_ = fmt::format(
            "At t = {:g} the interfaces are too thin for this grid, which distorts and pins them. Raise "
            "grid.size to about {} in the same box, or raise κ.",
            clock_.time(), finer->size_text());
    }
}

const Buffer& Simulation::look_back(double time, Sample& shown) {
    if (!is_adaptive() || earlier_.step + 1 != sample().step) return field_;
    const double share = std::min(time / clock_.last_dt(), 1.0);
    for (double Sample::*figure : {&Sample::time, &Sample::min, &Sample::max})
        shown.*figure = std::lerp(sample().*figure, earlier_.*figure, share);
    return implicit_->field_before(state_, share);
}

Scenario Simulation::resolved() const {
    Scenario resolved = scenario_;
    resolved.scheme = scheme_of(scenario_).name;
    if (implicit_) {
        implicit_->resolve(resolved);
    } else {
        resolved.step = clock_.dt();
        resolved.stabilizer = settings_.stabilizer;
    }
    resolved.backend = pipeline_->name();
    return resolved;
}

bool Simulation::at_output_time() const {
    return std::binary_search(scenario_.output_times.begin(), scenario_.output_times.end(), clock_.time());
}

/// Makes state_, at that clock and under that scenario, the good state.
void Simulation::begin(const Scenario& scenario, StepClock clock) {
    model_.update(model_of(scenario));
    clock_ = clock;
    pipeline_->inverse(state_, field_);
    Measurement measured = meter_->measure(state_, field_);
    if (!measured.is_finite()) {
        model_.update(model_of(scenario_));
        roll_back();
        throw KeyError(
            "model.free_energy",
            fmt::format("is not finite for this field, which spans {:g} to {:g}. Keep the field where "
                        "the formula is defined, and away from overflow",
                        measured.sample.min, measured.sample.max));
    }
    scenario_ = scenario;
    const SafeStep safe = safe_step(model(), pipeline_->grid(), range(measured.sample));
    clock_.set_dt(scenario.step.value_or(safe.dt));
    settings_.stabilizer = scenario.stabilizer.value_or(scenario.step ? 0 : safe.stabilizer);
    settings_.dealias = scenario.dealias_divisor();
    if (implicit_) implicit_->restart(scenario, safe);
    began_at_ = clock_.time();
    warning_.clear();
    accept(std::move(measured), true);
}

void Simulation::shift_mean(const Scenario& from, const Scenario& to) {
    const Model model = model_of(to);
    double shift = 0;
    for (std::size_t i = 0; i < std::min(from.parameters.size(), to.parameters.size()); ++i) {
        const double change = to.parameters[i].value - from.parameters[i].value;
        if (change != 0) shift += change * model.mean_shift_per_unit(static_cast<int>(i)).value_or(0);
    }
    if (shift != 0) state_.write(std::array{state_.read(0, 1)[0] + shift});
}

void Simulation::accept(Measurement measured, bool calm) {
    earlier_ = std::exchange(measured_, std::move(measured)).sample;
    measured_.sample.time = clock_.time();
    measured_.sample.step = clock_.step();
    measured_.sample.dt = clock_.last_dt();
    if (calm) calm_extent_ = extent(sample());
    good_state_.copy_from(state_);
    good_clock_ = clock_;
}

void Simulation::roll_back() {
    state_.copy_from(good_state_);
    clock_ = good_clock_;
    pipeline_->inverse(state_, field_);
}

bool Simulation::energy_rose(const Measurement& next) const {
    // A field that is uniform to round-off has no length, and its energy may be round-off alone.
    return next.sample.length && next.sample.energy > sample().energy + measured_.energy_round_off;
}

bool Simulation::blew_up(const Measurement& next) const {
    // A rise alone is inaccuracy. With the field leaving its range too, overflow is a few steps away.
    return !next.is_finite() || (energy_rose(next) && extent(next.sample) > 4 * calm_extent_);
}

/// Replays the failed batch step by step, for as long as the energy falls.
void Simulation::stop_before_blow_up(std::int64_t steps) {
    roll_back();
    for (; steps > 0; --steps) {
        run_ahead(1);
        Measurement next = meter_->measure(state_, field_);
        if (!next.is_finite() || energy_rose(next)) break;
        accept(std::move(next), true);
    }
    roll_back();

    const SafeStep safe = safe_step(model(), pipeline_->grid(), range(sample()));
    const std::string cure =
        clock_.dt() > safe.dt
            ? fmt::format(
                  "The step of {:g} is too long to be stable: lower time.step (try {:g}) or raise "
                  "time.stabilizer (try {:.2g}).",
                  clock_.dt(), safe.dt, std::max(safe.stabilizer, settings_.stabilizer) * 2)
            : fmt::format(
                  "The field spans {:g} to {:g}: check that model.free_energy is defined around those "
                  "values and has a minimum, or lower time.step from {:g}.",
                  sample().min, sample().max, clock_.dt());
    throw BlowUp(
        fmt::format("The field blew up after t = {:g} (step {}), so the run stopped there, on its last good "
                    "state. {}",
                    clock_.time(), clock_.step(), cure));
}

}  // namespace spinodal

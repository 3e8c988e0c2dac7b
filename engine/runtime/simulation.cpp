#include "engine/runtime/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/analysis/landscape.hpp"
#include "engine/analysis/lengths.hpp"
#include "engine/fft/resample.hpp"
#include "engine/runtime/advice.hpp"
#include "engine/runtime/setup.hpp"
#include "engine/scenario/writer.hpp"
#include "engine/solver/initial.hpp"
#include "engine/solver/stability.hpp"

namespace spinodal {
namespace {

std::vector<FieldRange> ranges(const Sample& sample) {
    std::vector<FieldRange> found;
    found.reserve(sample.fields.size());
    for (const FieldFigures& field : sample.fields) found.push_back({field.min, field.mean, field.max});
    return found;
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
    : Simulation(Solver::build(context, scenario), scenario, nullptr) {}

Simulation::Simulation(const std::shared_ptr<Context>& context, const Moment& moment)
    : Simulation(Solver::build(context, moment.scenario, recipe_of(moment)), moment.scenario, &moment) {}

Simulation::Simulation(std::unique_ptr<Solver> solver, Scenario scenario, const Moment* moment)
    : scenario_(std::move(scenario)),
      solver_(std::move(solver)),
      state_(solver_->space.make_state()),
      fields_(solver_->pipeline->make_field()),
      good_state_(solver_->space.make_state()) {
    moment != nullptr ? restore(*moment) : restart(scenario_);
}

void Simulation::restart(const Scenario& scenario) {
    const std::int64_t transforms_before = solver_->pipeline->transforms();
    std::string warning;
    try {
        warning = write_initial_fields(fields_, scenario, solver_->space);
    } catch (const KeyError&) {
        roll_back();
        throw;
    }
    solver_->space.to_state(fields_, state_);
    begin(scenario, {}, std::nullopt);
    if (!warning.empty()) warning_ = warning;
    transforms_at_start_ = transforms_before;
    rejected_steps_ = 0;
}

void Simulation::retune(const Scenario& scenario) {
    const auto alters_steps = [](const Difference& change) { return change.effect == Effect::live; };
    if (std::ranges::none_of(differences(scenario_, scenario), alters_steps)) {
        scenario_ = scenario;  // An automatic step, or the history of steps, stays as it is.
        full_sample_.reset();
        return;
    }
    shift_mean(scenario_, scenario);
    begin(scenario, clock_, automatic_floor_);
}

void Simulation::continue_from(const Simulation& other) {
    const Grid& from = other.solver_->space.grid();
    const Grid& to = solver_->space.grid();
    const bool spectral =
        from.wall == to.wall && !solver_->space.is_masked() && !other.solver_->space.is_masked();
    const std::size_t count = solver_->pipeline->fields();
    const Buffer& source = spectral ? other.state_ : other.fields_;
    for (std::size_t field = 0; field < count; ++field) {
        const std::vector<double> old = source.read(field * (source.size() / count), source.size() / count);
        const std::vector<double> carried =
            spectral ? resample(old, other.solver_->pipeline->layout(), solver_->pipeline->layout(), to.wall)
                     : resample_cells(old, from, to, other.sample().fields[field].mean);
        (spectral ? state_ : fields_).write(carried, field * carried.size());
    }
    if (!spectral) solver_->space.to_state(fields_, state_);
    shift_mean(other.scenario_, scenario_);
    begin(scenario_, other.clock_, other.model().least_log_argument ? other.automatic_floor_ : std::nullopt);
}

void Simulation::paint(std::span<const Dab> dabs) {
    std::vector<double> owed(solver_->pipeline->fields());
    for (const Dab& dab : dabs) {
        if (dab.field >= owed.size()) continue;  // It was meant for a run that has been replaced.
        const double added = apply_dab(dab, solver_->space.grid(), fields_);
        if (dab.keeps_mean) owed[dab.field] += added / static_cast<double>(solver_->space.points());
    }
    solver_->space.to_state(fields_, state_);
    for (std::size_t field = 0; field < owed.size(); ++field)
        solver_->space.shift_mean(state_, field, -owed[field]);
    begin(scenario_, clock_, automatic_floor_);
}

void Simulation::advance(std::int64_t steps) {
    run_ahead(steps);
    check();
}

void Simulation::run_ahead(std::int64_t steps) {
    if (steps <= 0) return;
    const double stop = next_stop(scenario_, clock_.time());
    try {
        if (solver_->semi_implicit) take_fixed_steps(steps, stop);
        for (; solver_->implicit && steps > 0 && clock_.time() != stop; --steps) take_implicit_step(stop);
    } catch (const InputError& failure) {
        roll_back();
        give_up("No step could follow", failure.what());
    }
}

void Simulation::check() {
    if (is_checked()) return;
    Measurement next = solver_->meter->measure(state_, fields_);
    if (blew_up(next)) stop_before_blow_up(clock_.step() - good_clock_.step());
    vet(std::move(next));
}

void Simulation::take_fixed_steps(std::int64_t steps, double stop) {
    while (steps > 0 && clock_.time() != stop) {
        const std::int64_t first = clock_.step();
        const StepClock::Stride stride = clock_.advance(model().is_driven() ? 1 : steps, stop);
        solver_->semi_implicit->advance(state_, first, stride.steps, stride.dt, settings_);
        solver_->model.set_time(clock_.time());
        steps -= stride.steps;
    }
    solver_->semi_implicit->finish(state_, fields_);
}

void Simulation::take_implicit_step(double stop) {
    Measurement next;
    const Effort effort = solver_->implicit->step(state_, clock_, stop, [&](const Buffer& candidate) {
        solver_->space.to_fields(candidate, fields_);
        next = solver_->meter->measure(candidate, fields_);
        return blew_up(next) ? Failure::blew_up : energy_rose(next) ? Failure::energy_rose : Failure::none;
    });
    next.sample.newton_iterations = effort.newton;
    next.sample.cg_iterations = effort.cg;
    rejected_steps_ += solver_->implicit->take_rejections();
    vet(std::move(next));
}

/// Accepts a state that is finite, with any warning that it calls for.
void Simulation::vet(Measurement next) {
    const bool rose = energy_rose(next) && !is_adaptive();
    if (rose && warning_.empty()) warning_ = rise_warning(scenario_, clock_.time(), clock_.dt());
    accept(std::move(next), !rose);
    if (warning_.empty() && solver_->implicit && solver_->implicit->is_held_by_a_cap()) {
        warning_ =
            "The steps cannot grow, since the solves keep coming close to their caps. Raise "
            "time.newton_iterations and time.cg_iterations.";
    }
    if (warning_.empty()) warning_ = log_floor_warning(measured_, model());
    // However long it is, one step damps a rough start only so far.
    if (warning_.empty() && clock_.step() >= began_.step() + 20)
        warning_ = resolution_warning(measured_, model(), solver_->space, settings_.dealias,
                                      clock_.time() - began_.time());
}

const Sample& Simulation::full_sample() {
    if (full_sample_) return *full_sample_;
    Sample& full = full_sample_.emplace(sample());
    const Grid& grid = solver_->space.grid();
    for (std::size_t i = 0; i < full.fields.size(); ++i) {
        if (full.fields[i].length)
            full.fields[i].correlation_length =
                correlation_length(measured_.rings[i], *full.fields[i].length, grid);
    }
    const std::optional<double> bulk = scenario_.bulk_energy ? scenario_.bulk_energy
                                       : model().is_driven() ? find_bulk_energy()
                                                             : bulk_energy_;
    const double volume =
        grid.volume() * static_cast<double>(solver_->space.points()) / static_cast<double>(grid.cells());
    if (const double excess = full.energy - volume * bulk.value_or(NAN);
        excess > measured_.energy_round_off && std::isfinite(volume / excess))
        full.energy_length = volume / excess;
    return full;
}

std::optional<double> Simulation::find_bulk_energy() const {
    if (model().field_count() > 1) return std::nullopt;
    return survey_landscape(model(), solver_->space.grid(), sample().fields.front()).bulk_energy;
}

const Buffer& Simulation::look_back(double time, Sample& shown) {
    if (!is_adaptive() || earlier_.step + 1 != sample().step) return fields_;
    const double share = std::min(time / clock_.last_dt(), 1.0);
    shown.time = std::lerp(sample().time, earlier_.time, share);
    for (std::size_t i = 0; i < shown.fields.size(); ++i) {
        for (double FieldFigures::*figure : {&FieldFigures::min, &FieldFigures::max})
            shown.fields[i].*figure =
                std::lerp(sample().fields[i].*figure, earlier_.fields[i].*figure, share);
    }
    return solver_->implicit->fields_before(state_, share);
}

std::pair<const Buffer&, Range> Simulation::potential(const Buffer& fields, int field) {
    if (!potential_) potential_.emplace(solver_->space, solver_->model);
    return {potential_->potentials(), potential_->work_out(fields, field)};
}

Scenario Simulation::resolved() const {
    Scenario resolved = scenario_;
    resolved.scheme = scheme_of(scenario_).name;
    if (solver_->implicit) {
        solver_->implicit->resolve(resolved);
    } else {
        resolved.step = clock_.dt();
        resolved.stabilizer = settings_.stabilizer;
    }
    if (model().least_log_argument) resolved.log_floor = model().log_floor();
    resolved.checkpoint_seconds = scenario_.checkpoint_seconds.value_or(Scenario::default_checkpoint_seconds);
    resolved.timeline_memory = scenario_.timeline_memory.value_or(Scenario::default_timeline_memory);
    resolved.precision = name_of(solver_->pipeline->precision());
    resolved.backend = solver_->pipeline->recipe().backend;
    resolved.tuning = solver_->pipeline->recipe().tuning();
    return resolved;
}

bool Simulation::at_output_time() const {
    return std::binary_search(scenario_.output_times.begin(), scenario_.output_times.end(), clock_.time());
}

/// Makes state_, at that clock and under that scenario, the good state. Given no automatic log floor, it
/// chooses one.
void Simulation::begin(const Scenario& scenario, StepClock clock, std::optional<double> automatic_floor) {
    const Model before = model();
    const auto measure = [&] {
        set_model(scenario, automatic_floor, clock.time());
        return solver_->meter->measure(state_, fields_);
    };
    Measurement measured;
    try {
        solver_->space.to_fields(state_, fields_);
        measured = measure();
        if (model().least_log_argument && !automatic_floor) {
            automatic_floor = choose_log_floor(measured, solver_->pipeline->precision());
            measured = measure();
        }
        require_sound_start(measured, model(), scenario);
    } catch (const KeyError&) {
        solver_->model.update(before);
        roll_back();
        throw;
    }
    scenario_ = scenario;
    clock_ = clock;
    automatic_floor_ = automatic_floor;
    const SafeStep safe = safe_step(model(), solver_->space.grid(), ranges(measured.sample), scenario.end);
    clock_.set_dt(scenario.step.value_or(safe.dt));
    configure(safe);
    began_ = clock_;
    accept(std::move(measured), true);
    bulk_energy_ = find_bulk_energy();
    warning_ = range_warning(model(), *solver_->pipeline, safe);
    if (warning_.empty()) warning_ = log_floor_warning(measured_, model());
}

void Simulation::set_model(const Scenario& scenario, std::optional<double> automatic_floor, double time) {
    Scenario floored = scenario;
    if (!floored.log_floor) floored.log_floor = automatic_floor;
    solver_->model.update(Model(floored));
    solver_->model.set_time(time);
}

void Simulation::configure(const SafeStep& safe) {
    settings_ = {.stabilizer = scenario_.stabilizer.value_or(scenario_.step ? 0 : safe.stabilizer),
                 .curvatures = safe.curvatures,
                 .dealias = scenario_.dealias_divisor(),
                 .seed = scenario_.seed,
                 .cg_cap = static_cast<int>(scenario_.cg_iterations),
                 .cg_tolerance = scenario_.cg_tolerance.value_or(SemiImplicit::Settings().cg_tolerance)};
    field_unit_ = safe.field_unit;
    if (solver_->implicit) solver_->implicit->restart(scenario_, safe);
}

void Simulation::shift_mean(const Scenario& from, const Scenario& to) {
    const Model before(from);
    const Model after(to);
    const int shared = static_cast<int>(std::min(from.parameters.size(), to.parameters.size()));
    for (int field = 0; field < after.field_count(); ++field) {
        double shift = 0;
        for (int i = 0; i < shared; ++i) {
            const double change = after.parameters[i] - before.parameters[i];
            if (change != 0) shift += change * after.mean_shift_per_unit(field, i);
        }
        if (shift != 0) solver_->space.shift_mean(state_, field, shift);
    }
}

void Simulation::accept(Measurement measured, bool calm) {
    earlier_ = std::exchange(measured_, std::move(measured)).sample;
    full_sample_.reset();
    measured_.sample.time = clock_.time();
    measured_.sample.step = clock_.step();
    measured_.sample.dt = clock_.last_dt();
    if (calm) calm_extent_ = sample().extent();
    if (solver_->implicit)
        solver_->implicit->set_terrain(
            {measured_.curvatures, model().least_log_argument && measured_.least_log_argument < 0.01});
    good_state_.copy_from(state_);
    good_clock_ = clock_;
}

void Simulation::roll_back() {
    state_.copy_from(good_state_);
    clock_ = good_clock_;
    solver_->model.set_time(clock_.time());
    solver_->space.to_fields(state_, fields_);
}

bool Simulation::energy_rose(const Measurement& next) const {
    // Noise and ramps do work. Fields that are uniform to round-off have no length, and their energy may be
    // round-off alone.
    return !model().is_noisy() && !model().is_driven() &&
           std::ranges::any_of(next.sample.fields,
                               [](const FieldFigures& field) { return field.length.has_value(); }) &&
           next.sample.energy > sample().energy + measured_.energy_round_off;
}

bool Simulation::blew_up(const Measurement& next) const {
    // A rise alone is inaccuracy. With the field leaving its range too, overflow is a few steps away.
    return !next.is_finite() || (energy_rose(next) && next.sample.extent() > 4 * calm_extent_);
}

/// Replays the failed batch step by step, for as long as the energy falls and the fields stay in bounds.
void Simulation::stop_before_blow_up(std::int64_t steps) {
    roll_back();
    for (; steps > 0; --steps) {
        run_ahead(1);
        Measurement next = solver_->meter->measure(state_, fields_);
        const bool leapt = clock_.step() > 1 && next.sample.extent() > 4 * sample().extent();
        if (!next.is_finite() || energy_rose(next) || leapt) break;
        accept(std::move(next), true);
    }
    roll_back();

    give_up("The field blew up after",
            blow_up_cure(scenario_, sample(), clock_.dt(), settings_.stabilizer,
                         safe_step(model(), solver_->space.grid(), ranges(sample()), scenario_.end)));
}

void Simulation::give_up(const char* what, const std::string& cure) const {
    const std::string when = fmt::format("t = {:g} (step {})", clock_.time(), clock_.step());
    if (is_running_away(model(), ranges(sample())))
        throw BlowUp(fmt::format("The run stopped at {}. {}", when, runaway_text(sample())));
    throw BlowUp(
        fmt::format("{} {}, so the run stopped there, on its last good state. {}", what, when, cure));
}

}  // namespace spinodal

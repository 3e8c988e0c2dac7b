#include "engine/run/simulation/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "engine/analysis/landscape.hpp"
#include "engine/analysis/lengths.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/model/scenario/output_times.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/advice.hpp"
#include "engine/run/simulation/setup.hpp"
#include "engine/run/starts/initial.hpp"

namespace spinodal {

Simulation::Simulation(const std::shared_ptr<Context>& context, const Scenario& scenario,
                       const Building& building)
    : Simulation(Solver::build(context, scenario, building), scenario, nullptr) {}

Simulation::Simulation(const std::shared_ptr<Context>& context, const Snapshot& snapshot,
                       const Building& building)
    : Simulation(Solver::build(context, snapshot.scenario, keeping_recipe(building, snapshot)),
                 snapshot.scenario, &snapshot) {}

Simulation::Simulation(std::unique_ptr<Solver> solver, Scenario scenario, const Snapshot* snapshot)
    : scenario_(std::move(scenario)), solver_(std::move(solver)), run_(*solver_), health_(*solver_, run_) {
    snapshot != nullptr ? restore(*snapshot) : restart(scenario_);
}

void Simulation::restart(const Scenario& scenario) {
    const std::int64_t transforms_before = solver_->pipeline->transforms();
    std::string warning;
    try {
        warning = write_initial_fields(run_.fields, scenario, solver_->space);
    } catch (const KeyError&) {
        run_.roll_back();
        throw;
    }
    solver_->space.to_state(run_.fields, run_.state);
    begin(scenario, {});
    health_.warn(HealthCheck::Trouble::start, warning);
    transforms_at_start_ = transforms_before;
    solver_->space.evaluations = 0;
    rejected_steps_ = 0;
    pause_.reset();
    events_.clear();
    note_scenario(Event::Kind::start);
}

void Simulation::retune(const Scenario& scenario, Change change) {
    const std::vector<Difference> found = differences(scenario_, scenario);
    if (std::ranges::count(found, Effect::live, &Difference::effect) > 0) {
        shift_mean(scenario_, scenario);
        begin(scenario, clock(), change);
    } else {
        scenario_ = scenario;  // An automatic step, or the history of steps, stays as it is.
        full_sample_.reset();
    }
    if (std::ranges::count(found, Effect::none, &Difference::effect) < std::ssize(found))
        note_scenario(change == Change::gentle ? Event::Kind::gentle_change : Event::Kind::sharp_change);
}

void Simulation::continue_from(const Simulation& other) {
    run_.resample_from(other.run_);
    shift_mean(other.scenario_, scenario_);
    begin(scenario_, other.clock());
    events_ = other.events_;
    note_scenario(Event::Kind::rebuild);
}

void Simulation::paint(std::span<const Dab> dabs) {
    run_.paint(dabs);
    begin(scenario_, clock());
    note({.kind = Event::Kind::stroke, .dabs = {dabs.begin(), dabs.end()}});
}

void Simulation::set_fields(std::span<const double> values, std::size_t first, const StepClock& clock) {
    const std::size_t cells = solver_->space.grid().cells();
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isfinite(values[i]) || !solver_->space.is_inside(i % cells)) continue;
        const auto [x, y, z] = solver_->space.grid().position(i % cells);
        throw InputError(fmt::format("{} is not a finite number at x = {:g}, y = {:g}, z = {:g}.",
                                     scenario_.field_names()[first + i / cells], x, y, z));
    }
    run_.fields.write(values, first * cells);
    solver_->space.to_state(run_.fields, run_.state);
    begin(scenario_, clock);
    events_.clear();  // No replay gets past this.
    note({});
}

void Simulation::pause_at(std::optional<double> time) {
    if (time != std::exchange(pause_, time)) note({.kind = Event::Kind::pause, .pause = time});
}

void Simulation::note(Event event) {
    event.time = clock().time();
    event.step = clock().step();
    events_.push_back(std::make_shared<const Event>(std::move(event)));
}

void Simulation::note_scenario(Event::Kind kind) {
    const Recipe& recipe = solver_->pipeline->recipe();
    Event event{.kind = kind,
                .scenario = write_scenario(scenario_),
                .backend = recipe.backend,
                .tuning = recipe.tuning()};
    for (const auto& [key, source] : file_sources(scenario_)) event.files[key] = source->contents;
    note(std::move(event));
}

void Simulation::advance(std::int64_t steps) {
    run_ahead(steps);
    check();
}

void Simulation::run_ahead(std::int64_t steps) {
    if (!health_.fault().empty()) throw BlowUp(health_.fault() + " So the run stopped there.");
    const double stop = next_stop();
    Measurement next;
    const Stepper::Vet vet = [&](const Buffer& candidate, bool has_fields) {
        if (!has_fields || solver_->derived->exist()) solver_->to_fields(candidate, run_.fields);
        next = solver_->meter->measure(solver_->derived->latest(candidate), run_.fields);
        return health_.verdict(next);
    };
    try {
        for (; steps > 0 && clock().time() != stop; --steps) {
            const std::optional<Effort> effort =
                solver_->stepper->advance(run_.state, run_.fields, run_.clock, steps, stop, vet);
            if (!effort && solver_->derived->exist()) solver_->to_fields(run_.state, run_.fields);
            if (!effort) return;
            next.sample.newton_iterations = effort->newton;
            next.sample.cg_iterations = effort->cg;
            rejected_steps_ += effort->rejected;
            const Failure verdict = health_.verdict(next);
            accept(std::exchange(next, {}), verdict);
        }
    } catch (const InputError& failure) {
        run_.roll_back();
        give_up("No step could follow", failure.what());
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

const Sample& Simulation::full_sample() {
    if (full_sample_) return *full_sample_;
    Sample& full = full_sample_.emplace(sample());
    const Grid& grid = solver_->space.grid();
    for (std::size_t i = 0; i < full.fields.size(); ++i) {
        if (full.fields[i].length)
            full.fields[i].correlation_length =
                correlation_length(run_.good().rings[i], *full.fields[i].length, grid);
    }
    const Observations observed = run_.observe_good();
    health_.review_requirements(observed);
    full.measures = observed.measures;
    if (solver_->grains)
        std::ranges::move(solver_->grains->measures(scenario_, run_.fields, full),
                          std::back_inserter(full.measures));
    const std::optional<double> bulk = scenario_.bulk_energy ? scenario_.bulk_energy
                                       : model().is_driven() ? find_bulk_energy()
                                                             : bulk_energy_;
    const double volume = solver_->space.cell_volume() * solver_->space.domain_weight();
    if (const double excess = full.energy - volume * bulk.value_or(NAN);
        excess > run_.good().energy_round_off && std::isfinite(volume / excess))
        full.energy_length = volume / excess;
    return full;
}

const Buffer& Simulation::spectra() const {
    run_.surveyed();
    return solver_->meter->spectra_of(solver_->derived->latest(run_.state));
}

std::optional<double> Simulation::find_bulk_energy() const {
    if (!has_landscape(model())) return std::nullopt;
    return survey_landscape(model(), solver_->space.grid(), sample().fields.front()).bulk_energy;
}

const Buffer& Simulation::look_back(double time, Sample& shown) {
    const Sample& earlier = run_.earlier();
    if (!is_adaptive() || solver_->derived->exist() || earlier.step + 1 != sample().step) return run_.fields;
    const double share = std::min(time / clock().last_dt(), 1.0);
    shown.time = std::lerp(sample().time, earlier.time, share);
    for (std::size_t i = 0; i < shown.fields.size(); ++i) {
        for (double FieldFigures::*figure : {&FieldFigures::min, &FieldFigures::max})
            shown.fields[i].*figure = std::lerp(sample().fields[i].*figure, earlier.fields[i].*figure, share);
    }
    return *solver_->stepper->fields_before(run_.state, share);
}

std::pair<const Buffer&, Range> Simulation::quantity(const Buffer& fields, int node) {
    if (!quantities_) quantities_.emplace(solver_->space, solver_->model);
    return {quantities_->values(), quantities_->work_out(fields, node)};
}

Numbers Simulation::read_outputs() {
    const std::size_t cells = pipeline().cells();
    Numbers all = run_.fields.read_exactly(0, 0);
    for (const Observable& output : model().outputs)
        append(all, quantity(run_.fields, output.node).first.read_exactly(0, cells));
    return all;
}

FieldValues Simulation::field_values(std::size_t field) const {
    const Grid& grid = solver_->space.grid();
    return {grid, run_.fields.read(field * grid.cells(), grid.cells()), clock().time()};
}

Scenario Simulation::resolved() const {
    Scenario resolved = scenario_;
    resolved.name_order(model().graph.order());
    solver_->stepper->resolve(resolved, clock());
    resolved.checkpoint_seconds = scenario_.checkpoint_seconds.value_or(Scenario::default_checkpoint_seconds);
    resolved.timeline_memory = timeline_mebibytes(scenario_);
    resolved.precision = name_of(solver_->pipeline->precision());
    resolved.backend = solver_->pipeline->recipe().backend;
    resolved.tuning = solver_->pipeline->recipe().tuning();
    return resolved;
}

bool Simulation::at_output_time() const {
    return is_output_time(scenario_, clock().time());
}

/// Infinity where there is none.
double Simulation::next_stop() const {
    double stop = next_output_time(scenario_, clock().time());
    for (const std::optional<double>& other : {scenario_.end, pause_}) {
        if (other > clock().time()) stop = std::min(stop, *other);
    }
    return stop;
}

/// Makes the present state, at that clock and under that scenario, the good state.
void Simulation::begin(const Scenario& scenario, StepClock clock, Change change) {
    const EquationSystem before = model();
    Measurement measured;
    Observations observed;
    SafeStep safe;
    try {
        set_model(scenario, clock.time());
        solver_->derived->settle(run_.state);
        solver_->space.to_fields(run_.state, run_.fields);
        measured = run_.measure();
        require_sound_start(measured, model(), scenario);
        measured = run_.move_inside_domain(std::move(measured));
        if (!model().requirements.empty()) observed = run_.observe();
        if (const std::optional<KeyError> unmet = unmet_requirement(model(), observed);
            unmet && clock.step() == 0)
            throw KeyError(*unmet);
        safe = safe_step(model(), solver_->space.grid(), ranges(measured.sample), scenario.end);
        // Fields of zeros say nothing about their units.
        if (clock.step() == 0 && measured.sample.extent() > 0)
            require_range(model(), *solver_->pipeline, safe);
    } catch (const InputError& error) {
        solver_->model.update(before);
        run_.roll_back();
        if (const auto* failure = dynamic_cast<const SolveFailed*>(&error)) throw KeyError(failure->cause);
        throw;
    }
    scenario_ = scenario;
    safe_ = std::move(safe);
    run_.clock = clock;
    run_.clock.set_dt(scenario.step.value_or(safe_.dt));
    solver_->stepper->restart(scenario_, safe_, change);
    run_.accept(std::move(measured));
    health_.restart();
    health_.review_requirements(observed);
    full_sample_.reset();
    bulk_energy_ = find_bulk_energy();
}

void Simulation::set_model(const Scenario& scenario, double time) {
    solver_->model.update(equations_of(scenario));
    solver_->model.set_time(time);
}

void Simulation::shift_mean(const Scenario& from, const Scenario& to) {
    const EquationSystem before = equations_of(from);
    const EquationSystem after = equations_of(to);
    const int shared = static_cast<int>(std::min(from.parameters.size(), to.parameters.size()));
    for (int field = 0; field < after.field_count(); ++field) {
        double shift = 0;
        for (int i = 0; i < shared; ++i) {
            const double change = after.parameters[i] - before.parameters[i];
            if (change != 0) shift += change * after.mean_shift_per_unit(field, i);
        }
        if (shift != 0) solver_->space.shift_mean(run_.state, field, shift);
    }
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

std::vector<std::string> new_warnings(const Simulation& simulation, std::string& told) {
    const std::string& all = simulation.warning();
    std::istringstream untold(all.substr(all.starts_with(told) ? told.size() : 0));
    told = all;
    std::vector<std::string> lines;
    for (std::string line; std::getline(untold, line);) {
        if (!line.empty()) lines.push_back(line);
    }
    return lines;
}

void carry_over(std::unique_ptr<Simulation>& simulation, const std::shared_ptr<Context>& context,
                const Scenario& wanted) {
    if (!needs_rebuild(simulation->scenario(), wanted)) return simulation->retune(wanted);
    auto rebuilt = std::make_unique<Simulation>(context, wanted);
    rebuilt->continue_from(*simulation);
    simulation = std::move(rebuilt);
}

}  // namespace spinodal

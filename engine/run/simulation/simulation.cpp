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
#include "engine/support/system/parallel.hpp"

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
    std::optional<SlotLabels>& slots = solver_->slot_labels;
    const Numbers earlier_labels = slots && !events_.empty() ? slots->labels().read_exactly() : Numbers();
    try {
        warning =
            write_initial_fields(run_.fields, scenario, solver_->space, slots ? &slots->labels() : nullptr);
        if (slots) slots->publish();
        solver_->space.to_state(run_.fields, run_.state);
        begin(scenario, {});
    } catch (const KeyError&) {
        if (slots && !events_.empty()) {
            slots->labels().write_exactly(earlier_labels);
            slots->publish();
        }
        run_.roll_back();
        throw;
    }
    health_.warn(HealthCheck::Trouble::start, warning);
    transforms_at_start_ = transforms_before;
    solver_->space.evaluations = 0;
    rejected_steps_ = 0;
    is_short_of_slots_ = false;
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
    if (other.scenario_.stop == scenario_.stop)
        std::tie(stop_value_, stopped_at_) = std::tie(other.stop_value_, other.stopped_at_);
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

const Sample& Simulation::full_sample() {
    if (full_sample_) return *full_sample_;
    Sample& full = full_sample_.emplace(sample());
    const Grid& grid = solver_->space.grid();
    // So many rings are worth a thread.
    const std::size_t share = 2000 / (run_.good().rings[0].size() + 1) + 1;
    in_parallel(full.fields.size(), share, [&](std::size_t i, std::size_t end) {
        for (; i < end; ++i) {
            if (const std::optional<double> length = full.fields[i].length)
                full.fields[i].correlation_length = correlation_length(run_.good().rings[i], *length, grid);
        }
    });
    const Observations observed = run_.observe_good();
    health_.review_requirements(observed);
    full.measures = observed.measures;
    if (solver_->grains)
        std::ranges::move(solver_->grains->measures(scenario_, run_.fields, labels(), full),
                          std::back_inserter(full.measures));
    const std::optional<double> bulk = scenario_.bulk_energy ? scenario_.bulk_energy
                                       : model().is_driven() ? find_bulk_energy()
                                                             : bulk_energy_;
    const double volume = solver_->space.volume();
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
        settle(scenario);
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
    const double earlier_value = std::exchange(stop_value_, find_stop_value());
    if (stop_value_ <= 0) stopped_at_.reset();
    if (stop_value_ > 0 && (earlier_value <= 0 || clock.step() == 0)) stopped_at_ = clock.time();
    health_.restart();
    health_.review_requirements(observed);
    full_sample_.reset();
    bulk_energy_ = find_bulk_energy();
}

void Simulation::settle(const Scenario& scenario) {
    const std::optional<int> unsolved =
        solver_->after_step ? solver_->after_step->settle(run_.state) : std::nullopt;
    if (unsolved)
        throw KeyError(field_key(*scenario.run_fields()[*unsolved].table, "solve"),
                       "Newton's method finds no solution. Check that there is one everywhere, and give the "
                       "field a first guess near it as `initial`");
    solver_->derived->settle(run_.state);
}

void Simulation::set_model(const Scenario& scenario, double time) {
    solver_->model.update(equations_of(scenario));
    solver_->model.set_time(time);
}

void Simulation::shift_mean(const Scenario& from, const Scenario& to) {
    const EquationSystem before = equations_of(from);
    const EquationSystem after = equations_of(to);
    const int shared = from.parameters.size() == to.parameters.size()
                           ? std::min(from.value_count(), to.value_count())
                           : static_cast<int>(std::min(from.parameters.size(), to.parameters.size()));
    for (int field = 0; field < after.field_count(); ++field) {
        double shift = 0;
        for (int i = 0; i < shared; ++i) {
            const double change = after.parameters[i] - before.parameters[i];
            if (change != 0) shift += change * after.mean_shift_per_unit(field, i);
        }
        if (shift != 0) solver_->space.shift_mean(run_.state, field, shift);
    }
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

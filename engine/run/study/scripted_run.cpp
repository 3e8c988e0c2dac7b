#include "engine/run/study/scripted_run.hpp"

#include <fmt/format.h>

#include "engine/io/results/checkpoint.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/run/simulation/capacity.hpp"
#include "engine/run/simulation/setup.hpp"

namespace spinodal {
namespace {

Scenario ending_at(Scenario scenario, double time) {
    scenario.end = time;
    return scenario;
}

}  // namespace

ScriptedRun::ScriptedRun(std::shared_ptr<Context> context, const Scenario& scenario)
    : context_(std::move(context)),
      simulation_(std::make_unique<Simulation>(context_, scenario)),
      planned_end_(scenario.end.value_or(0)) {
    start_rows();
}

ScriptedRun::ScriptedRun(std::shared_ptr<Context> context, const Checkpoint& checkpoint)
    : context_(std::move(context)),
      simulation_(std::make_unique<Simulation>(context_, *checkpoint.snapshot)),
      planned_end_(checkpoint.snapshot->scenario.end.value_or(0)) {
    schedule_.restore(*checkpoint.snapshot);
    for (const Row& row : checkpoint.rows) history_.add(row);
}

void ScriptedRun::aim(double time) {
    const double now = simulation_->clock().time();
    const bool is_open = time == INFINITY && !simulation_->scenario().stop.empty();
    aimed_at_step_ = simulation_->clock().step();
    if (is_open) return aim_at_stop();
    if (!std::isfinite(time))
        throw InputError(fmt::format("Cannot run until t = {}. Give a finite time.", time));
    if (time < now)
        throw InputError(
            fmt::format("Cannot run until t = {}, since the run is at t = {} already.", time, now));
    const Device& device = context_->device();
    if (time > 1.1 * planned_end_ &&
        2.5 * memory_needed(device, simulation_->scenario()) < static_cast<double>(device.memory)) {
        const auto recipe_for = [&](double end) {
            return chosen_recipe(context_, ending_at(simulation_->scenario(), end), Tuning::if_repaid);
        };
        if (recipe_for(time) != recipe_for(planned_end_)) {
            const Snapshot snapshot = simulation_->keep(true);
            auto faster = std::make_unique<Simulation>(context_, ending_at(snapshot.scenario, time));
            faster->restore(snapshot);
            simulation_ = std::move(faster);
        }
        planned_end_ = time;
    }
    simulation_->pause_at(time);
    gauge_ = {now, time};
    since_aim_ = {};
}

void ScriptedRun::aim_at_stop() {
    const double now = simulation_->clock().time();
    simulation_->pause_at(simulation_->is_past_stop() ? std::optional(now) : std::nullopt);
    gauge_ = {now, INFINITY};
    since_aim_ = {};
}

bool ScriptedRun::has_arrived() const {
    return simulation_->at_pause() ||
           (simulation_->has_stopped() && simulation_->clock().step() > aimed_at_step_);
}

double ScriptedRun::advance() {
    try {
        for (const Stopwatch watch; !has_arrived() && watch.seconds() < 0.1;) {
            if (batches_.advance(schedule_, *simulation_)) record();
            if (auto roomier = simulation_->with_more_slots()) {
                simulation_ = std::move(roomier);
                history_.match_slots(simulation_->scenario());
            }
        }
        simulation_->check();
    } catch (const BlowUp&) {
        record();
        throw;
    }
    if (has_arrived()) return 1;
    return std::min(0.999, gauge_.share(since_aim_.seconds(), simulation_->clock().time()));
}

void ScriptedRun::change(const Scenario& wanted) {
    const Scenario before = simulation_->scenario();
    if (!carries_over(before, wanted))
        throw InputError("A run keeps its fields and its number of axes. Start another one for this change.");
    carry_over(simulation_, context_, wanted);
    history_.match_slots(wanted);
    if (needs_rebuild(before, wanted)) planned_end_ = wanted.end.value_or(0);
    const auto alters_steps = [](const Difference& each) {
        return each.effect == Effect::live || each.effect == Effect::rebuild;
    };
    if (std::ranges::any_of(differences(before, wanted), alters_steps))
        record_change(change_text(before, wanted));
}

void ScriptedRun::set_field(std::size_t field, std::span<const double> values) {
    const RunField own = simulation_->scenario().run_fields().at(field);
    if (!own.table->solve.empty())
        throw InputError(own.name + " is solved for, so it follows the other fields and cannot be set.");
    simulation_->set_fields(values, field, simulation_->clock());
    record_change(own.name + " was set");
}

void ScriptedRun::reset() {
    simulation_->restart(Scenario(simulation_->scenario()));
    told_warning_.clear();
    start_rows();
}

void ScriptedRun::save(const std::filesystem::path& path) {
    write_checkpoint(path, *schedule_.keep(*simulation_, true), rows());
}

std::vector<std::string> ScriptedRun::take_messages() {
    std::vector<std::string> messages = context_->take_notices();
    std::ranges::move(new_warnings(*simulation_, told_warning_), std::back_inserter(messages));
    return messages;
}

void ScriptedRun::record(std::string change) {
    if (std::optional<Row> row = schedule_.record(*simulation_, std::move(change)))
        history_.add(std::move(*row));
}

/// One that comes before the first step only makes another start.
void ScriptedRun::record_change(std::string change) {
    if (simulation_->clock().step() == 0) return start_rows();
    schedule_.restart(simulation_->clock());
    record(std::move(change));
}

void ScriptedRun::start_rows() {
    schedule_ = {};
    history_.clear();
    record();
}

}  // namespace spinodal

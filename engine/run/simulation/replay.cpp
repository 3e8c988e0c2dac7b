#include "engine/run/simulation/replay.hpp"

#include <fmt/format.h>

#include "engine/model/reading/reader.hpp"
#include "engine/model/reading/subjects.hpp"
#include "engine/model/scenario/writer.hpp"

namespace spinodal {
namespace {

/// With other round-off, the step of that number may end just short of that time.
bool has_reached(const StepClock& clock, double time, std::int64_t step) {
    return clock.time() >= time || (clock.step() == step && clock.time_to(time) < clock.last_dt() / 2);
}

Building building_of(const Event& event) {
    return {.recipe = Recipe{event.backend}.with(event.tuning)};
}

}  // namespace

Replay::Replay(Recording recording, const Journal& done, std::vector<std::string> overrides)
    : recording_(std::move(recording)), overrides_(std::move(overrides)) {
    std::erase_if(overrides_, [](const std::string& each) { return each.starts_with("view."); });
    // A run may have moved to other kernels more often or less often than the recorded one.
    const auto counts = [](const auto& event) { return event->kind != Event::Kind::other_kernels; };
    for (auto left = std::ranges::count_if(done, counts); left > 0 && next() != nullptr; ++next_)
        left -= counts(next()) ? 1 : 0;
    for (const auto& event : std::span(recording_.events).subspan(next_)) {
        if (event->kind != Event::Kind::unknown) continue;
        throw InputError(fmt::format(
            "This run cannot be replayed, since its fields at t = {:g} came from a script, an array or an "
            "older version's checkpoint. It can only go on from where it stands.",
            event->time));
    }
}

Scenario Replay::scenario_of(const Event& event, const Scenario& view) const {
    Scenario scenario = with_view_of(
        read_scenario(event.scenario, "the recorded scenario", overrides_, {}, event.files), view);
    drop_lost_views(scenario);
    return scenario;
}

std::unique_ptr<Simulation> Replay::start(const std::shared_ptr<Context>& context, const Scenario& view) {
    const Event& first = *recording_.events.at(next_++);
    return std::make_unique<Simulation>(context, scenario_of(first, view), building_of(first));
}

std::int64_t Replay::steps_allowed(const Simulation& simulation) const {
    if (simulation.is_adaptive()) return 1;
    const StepClock& clock = simulation.clock();
    const double steps = clock.time_to(next() != nullptr ? next()->time : recording_.time) / clock.dt();
    return std::llround(std::clamp(std::floor(steps), 1.0, 1e9));
}

bool Replay::is_due(const StepClock& clock) const {
    return next() != nullptr && has_reached(clock, next()->time, next()->step);
}

bool Replay::is_over(const StepClock& clock) const {
    return next() == nullptr && has_reached(clock, recording_.time, recording_.step);
}

Replay::Outcome Replay::apply_next(Simulation& simulation, const std::shared_ptr<Context>& context,
                                   const Scenario& view) {
    using enum Event::Kind;
    const Event& event = *recording_.events.at(next_++);
    if (event.kind == pause) {
        simulation.pause_at(event.pause);
        return {};
    }
    if (event.kind == stroke) {
        simulation.paint(event.dabs);
        return {"brush", nullptr};
    }
    const Scenario wanted = scenario_of(event, view);
    if (!carries_over(simulation.scenario(), wanted))
        throw InputError("The recording is damaged: one of its events has other fields than the run.");
    Outcome outcome{change_text(simulation.scenario(), wanted), nullptr};
    if (event.kind == other_kernels) {
        if (wanted == simulation.scenario() && building_of(event).recipe == simulation.pipeline().recipe())
            return outcome;
        Snapshot snapshot = simulation.keep(true);
        std::tie(snapshot.scenario.backend, snapshot.scenario.precision) =
            std::tie(wanted.backend, wanted.precision);
        outcome.successor = std::make_unique<Simulation>(context, snapshot, building_of(event));
    } else if (event.kind == rebuild || needs_rebuild(simulation.scenario(), wanted)) {
        outcome.successor = std::make_unique<Simulation>(context, wanted, building_of(event));
        outcome.successor->continue_from(simulation);
    } else {
        simulation.retune(wanted, event.kind == gentle_change ? Change::gentle : Change::sharp);
    }
    return outcome;
}

}  // namespace spinodal

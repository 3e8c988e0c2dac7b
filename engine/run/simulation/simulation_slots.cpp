// How a Simulation keeps a slot for each member of a sparse family that matters at a point.

#include <fmt/format.h>

#include "engine/run/simulation/simulation.hpp"

namespace spinodal {

void Simulation::regroup_slots() {
    // As a share of the largest member. Doing without one so small hardly moves a junction.
    constexpr double harmless_loss = 0.005;
    if (run_.regroup() <= harmless_loss || !std::exchange(is_short_of_slots_, true)) return;
    const Field& family = *scenario_.sparse_family();
    health_.warn(
        HealthCheck::Trouble::room,
        fmt::format(
            "At t = {:g} more members of {} meet than its {} slots hold, so the smallest are dropped.",
            clock().time(), family.name, family.stored()));
}

std::optional<Scenario> Simulation::scenario_with_more_slots() const {
    if (!is_short_of_slots_) return std::nullopt;
    Scenario roomier = scenario_;
    Field& family = roomier.table_for(scenario_.sparse_family()->name);
    if (family.stored() == Field::most_slots) return std::nullopt;
    family.slot_count = std::min(family.stored() + std::max(2, family.stored() / 3), Field::most_slots);
    return roomier;
}

std::unique_ptr<Simulation> Simulation::with_more_slots() {
    const std::optional<Scenario> roomier = scenario_with_more_slots();
    if (!roomier) return nullptr;
    const Field& family = *roomier->sparse_family();
    check();
    std::unique_ptr<Simulation> next;
    try {
        next = std::make_unique<Simulation>(pipeline().shared_context(), *roomier,
                                            Building{.recipe = pipeline().recipe()});
    } catch (const InputError& error) {
        throw BlowUp(fmt::format("At t = {:g}, {} needs {} slots, so the run stopped there. {}",
                                 clock().time(), family.name, family.stored(), error.what()));
    }
    next->continue_from(*this);
    // A replay runs short at the same step, so this is no event.
    next->events_ = events_;
    next->pause_ = pause_;
    next->rejected_steps_ = rejected_steps_;
    next->transforms_at_start_ = next->pipeline().transforms() - transforms();
    next->solver_->space.evaluations = evaluations();
    SavedValues health;
    health_.exchange(Archive::saving(health));
    next->health_.exchange(Archive::loading(health));
    return next;
}

}  // namespace spinodal

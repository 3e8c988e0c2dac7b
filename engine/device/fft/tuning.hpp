#pragma once

#include <functional>

#include "engine/device/compute/context.hpp"
#include "engine/device/fft/recipe.hpp"

namespace spinodal {

/// What SPINODAL_TUNING_SECONDS says, or else 2.
double tuning_budget();
/// How long a run must last for that to be well spent. Any does where the budget was set by hand.
double seconds_that_repay_tuning();

/// The seconds of one cycle of a plain pass, which is what a fixed step of Cahn-Hilliard takes.
double time_cycle(const std::shared_ptr<Context>& context, const Workload& workload, const Recipe& recipe);

/// Under which a winner is cached. It holds every kernel, so that new ones are timed anew.
std::string tuning_key(const Workload& workload);

/// Times each plain back end, or its first fallback that works, and then changes one setting of the leader
/// after another, for as long as the budget lasts. The budget starts after the first timing. `seconds_of` may
/// throw, which rules a recipe out.
Recipe search_recipes(const Device& device, const Workload& workload, double budget,
                      const std::function<double(const Recipe&)>& seconds_of);

/// The winner of such a search on the device itself, if one has been made.
std::optional<Recipe> known_winner(const Context& context, const Workload& workload);
/// The same, but it makes the search if need be. With no budget it is the first plain recipe.
Recipe tuned_recipe(const std::shared_ptr<Context>& context, const Workload& workload, double budget);

}  // namespace spinodal

#pragma once

#include <functional>

#include "engine/fft/recipe.hpp"

namespace spinodal {

/// What SPINODAL_TUNING_SECONDS says, or else 2.
double tuning_budget();

/// Times each plain back end, and then changes one setting of the leader after another, for as long as the
/// budget lasts. The budget starts after the first timing. `seconds_of` may throw, which rules a recipe out.
Recipe search_recipes(const Device& device, const Workload& workload, double budget,
                      const std::function<double(const Recipe&)>& seconds_of);

/// The winner of such a search on the device itself. It is made once, and then read from the cache. With no
/// budget it is the first plain recipe.
Recipe tuned_recipe(const std::shared_ptr<Context>& context, const Workload& workload, double budget);

}  // namespace spinodal

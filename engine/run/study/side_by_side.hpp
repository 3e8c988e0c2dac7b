#pragma once

#include <functional>

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

struct Device;

/// How many runs of that scenario are worth doing at once. A small run leaves most cores of a CPU idle. On a
/// GPU it is one, since launches from several threads only wait for each other.
std::size_t runs_side_by_side(const Device& device, const Scenario& scenario);

/// Calls `work` for each of so many runs, in their order, on up to so many threads. It also gets the number
/// of its thread. Once one has thrown, no more are started, and the earliest of those errors is thrown again.
void for_each_run(std::size_t runs, std::size_t threads,
                  const std::function<void(std::size_t run, std::size_t thread)>& work);

}  // namespace spinodal

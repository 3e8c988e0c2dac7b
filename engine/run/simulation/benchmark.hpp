#pragma once

#include "engine/run/simulation/simulation.hpp"

namespace spinodal {

/// Microseconds per step in each of five batches of that many steps, after one to warm up, sorted.
/// A batch includes the measurement that ends it. Steps are fixed, at a safe size where the
/// scenario has none, and output times and the end are ignored.
std::array<double, 5> time_steps(Simulation& simulation, std::int64_t steps);

}  // namespace spinodal

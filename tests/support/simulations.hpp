#pragma once

#include "engine/runtime/simulation.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {

/// On the default device, whose name it prints.
const std::shared_ptr<Context>& test_context();

/// The double well with those overrides, at t = 0.
Simulation simulate(const Overrides& overrides);

void run_to(Simulation& simulation, double time);

double largest_difference(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace spinodal

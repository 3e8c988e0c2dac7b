#pragma once

#include "engine/run/simulation/simulation.hpp"
#include "tests/support/scenarios.hpp"

namespace spinodal {

/// On the default device, whose name it prints.
const std::shared_ptr<Context>& test_context();

/// The double well with those overrides, at t = 0.
Simulation simulate(const Overrides& overrides);

Simulation preset(const std::string& name, const Overrides& overrides = {});

void run_to(Simulation& simulation, double time);

/// Takes that many steps one by one. Expects the energy never to rise, and the conserved means to stay, both
/// to round-off.
void expect_gradient_flow(Simulation& simulation, int steps);

/// `first`, then `second`.
Overrides operator+(Overrides first, const Overrides& second);

double largest_difference(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace spinodal

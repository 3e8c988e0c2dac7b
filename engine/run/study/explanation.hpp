#pragma once

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// What the compiler makes of a scenario, for people: the equations as expanded, their traits, the stiff
/// part, the steps of one evaluation, and the memory. It needs no device.
std::string explanation(const Scenario& scenario);

/// The OpenCL programs that hold its equations, whole, as the back end for any grid assembles them.
std::string assembled_kernels(const Scenario& scenario);

}  // namespace spinodal

#pragma once

#include "engine/device/compute/device.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// The device memory that a simulation holds, in bytes.
double memory_needed(const Device& device, const Scenario& scenario);

/// Throws a KeyError, which names a grid that fits and how many devices would hold this one, where the device
/// cannot run the scenario.
void require_capable(const Device& device, const Scenario& scenario);
/// Throws a KeyError where the device cannot run the slab of one of so many ranks.
void require_capable_of_slab(const Device& device, Scenario scenario, std::size_t ranks);

/// Throws a KeyError where so many ranks cannot share its grid, on any device.
void require_distributable(const Scenario& scenario, std::size_t ranks);

}  // namespace spinodal

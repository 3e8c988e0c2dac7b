#pragma once

#include <functional>

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

using Overrides = std::vector<std::string>;

/// f = (c² − 1)²/4 with κ = M = 1 on 64², semi-implicit with S = 0 and Δt = 0.01. Most tests start from it,
/// and keep to a few grids, since each new grid or formula costs seconds of compiling.
inline constexpr const char* double_well_text = R"toml([grid]
size = [64, 64]

[parameters]
mean = { value = 0, min = -1, max = 1 }
quench = { value = 1, min = 0, max = 2 }

[model]
free_energy = "(c^2 - quench)^2 / 4"

[fields.c]
initial = "mean + 0.1 * noise()"

[time]
step = 0.01
)toml";

Scenario double_well(const Overrides& overrides = {});

/// A scenario that has nothing but those keys.
Scenario typed(const Overrides& keys);

/// The text of the InputError that the action throws; empty where it throws none.
std::string complaint(const std::function<void()>& action);

}  // namespace spinodal

#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// Gives a row as many slots as the scenario's sparse family has now. Those that it lacked were empty.
void match_slots(Row& row, const Scenario& scenario);

}  // namespace spinodal

#pragma once

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// The times of a run's snapshots are those of output.times, output.every and output.per_decade together.

/// The first of them after `time`; infinity where there is none.
double next_output_time(const Scenario& scenario, double time);
bool is_output_time(const Scenario& scenario, double time);
/// All of them up to the scenario's end, which it must have.
std::vector<double> output_times_to_end(const Scenario& scenario);

/// Throws a KeyError where a series would have too many before the end.
void check_output_times(const Scenario& scenario);

}  // namespace spinodal

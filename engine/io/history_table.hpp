#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/compute/memento.hpp"
#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// The rows of a run as a checkpoint has them: under "history/", a list of numbers for each column.
Memento history_table(const Scenario& scenario, const std::vector<Row>& rows);

/// There is at least one row. Throws an InputError.
std::vector<Row> rows_of_table(const Scenario& scenario, const Memento& table);

}  // namespace spinodal

#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/device/compute/archive.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// The rows of a run as a checkpoint has them: under "history/", a list of numbers for each column.
SavedValues history_table(const Scenario& scenario, const std::vector<Row>& rows);

/// A count that a checkpoint holds as a real number. Throws an InputError where it is none.
std::int64_t whole_number(double stored);

/// There is at least one row. Throws an InputError.
std::vector<Row> rows_of_table(const Scenario& scenario, const SavedValues& table);

}  // namespace spinodal

#pragma once

#include "engine/io/results/columns.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// It reads back exactly, whatever the locale. NaN is an empty cell.
std::string number_cell(double number);
/// In quotes, and never taken for a formula by a spreadsheet.
std::string text_cell(const std::string& text);

/// Lines of energy.csv, without their ends.
std::string energy_header(const Columns& columns);
std::string energy_line(const Columns& columns, const Sample& sample);

/// The window's exports, which travel alone, so they end with a column for each unit that the scenario names.
/// Where any row records a change, a last column `changes` holds them.
std::string energy_csv(const Scenario& scenario, const std::vector<Row>& rows);
std::string structure_csv(const StructureFactor& structure, double time, const Units& units);

/// The structure factors that the rows hold, as they are and rescaled.
std::string structures_csv(const Scenario& scenario, const std::vector<Row>& rows);

/// The volume and the neighbours of each grain in a map of labels.
std::string grains_csv(const Grid& grid, std::span<const double> labels);

}  // namespace spinodal

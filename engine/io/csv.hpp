#pragma once

#include <string>

#include "engine/analysis/sample.hpp"
#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// Lines of energy.csv, without their ends. Numbers read back exactly, whatever the locale.
std::string energy_header(const std::vector<std::string>& fields, std::size_t probes);
std::string energy_line(const Sample& sample, std::size_t probes);

/// The window's exports, which travel alone, so they end with a column for each unit that the scenario names.
/// Where any row records a change, a last column `changes` holds them.
std::string energy_csv(const Scenario& scenario, const std::vector<Row>& rows);
std::string structure_csv(const StructureFactor& structure, double time, const Units& units);

}  // namespace spinodal

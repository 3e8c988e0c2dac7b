#pragma once

#include <string>

#include "engine/analysis/sample.hpp"

namespace spinodal {

/// Lines of energy.csv, without their ends. Numbers read back exactly, whatever the locale.
std::string energy_header(const std::string& field, std::size_t probes);
std::string energy_line(const Sample& sample, std::size_t probes);

/// The window's export. Where any row records a change, a last column `changes` holds them.
std::string energy_csv(const std::string& field, const std::vector<Row>& rows);

std::string structure_csv(const StructureFactor& structure, double time);

}  // namespace spinodal

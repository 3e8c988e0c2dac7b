#pragma once

#include "engine/device/workbench/workbench.hpp"

namespace spinodal {

/// A line or an object for each variant, with the same names. A missing figure is an empty cell, or null.
std::string standings_csv(const Standings& standings);
std::string standings_json(const Standings& standings);

/// The time, the bandwidth and the error for people to read; empty where the variant did not run.
std::array<std::string, 3> figure_texts(const Standing& row);
inline constexpr std::array<const char*, 3> figure_names{"Time (µs)", "Bandwidth (GB/s)", "Error"};

/// The reason where there is one, and else what the variant changes.
inline const std::string& remark_on(const Standing& row) {
    return row.reason.empty() ? row.variant.change : row.reason;
}

}  // namespace spinodal

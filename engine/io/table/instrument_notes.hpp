#pragma once

#include "engine/io/table/cells.hpp"

namespace spinodal {

/// Instruments write their settings above and below a table, often as lines of bare numbers. This leaves out
/// those lines. The table is known by the longest run of lines that have as many cells and as many numbers.
std::vector<Line> without_instrument_notes(std::vector<Line> lines);

}  // namespace spinodal

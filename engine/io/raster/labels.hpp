#pragma once

#include <span>

#include "engine/io/raster/raster.hpp"

namespace spinodal {

/// "0, 85, 170": the first few numbers that a segmented scan holds. Those of a grey picture are its whole
/// numbers.
std::string labels_text(const Raster& raster);

/// Throws an InputError where no point has one of the labels.
void require_labels(const Raster& raster, std::span<const double> labels);

/// White where it has any of the labels, and else black. NaN stays.
Raster phase_of(Raster raster, std::span<const double> labels);

}  // namespace spinodal

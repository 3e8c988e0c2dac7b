#pragma once

#include <span>

namespace spinodal {

/// A level that lies midway between the means of the values below and above it (Ridler and Calvard, 1978). Of
/// several such levels it takes one between two phases, however rare one of them is, and not one within the
/// noise of the other. Only finite values count.
double two_phase_threshold(std::span<const double> values);

}  // namespace spinodal

#pragma once

#include <vector>

#include "engine/device/fft/layout.hpp"

namespace spinodal {

/// Carries a spectrum (real and imaginary parts in turn) to another size and layout. Modes that both grids
/// have are kept, and new ones are zero. A Nyquist mode is shared between +N/2 and −N/2 on a finer grid, and
/// gathers them on a coarser one, so going up and back down is exact.
std::vector<double> resample(const std::vector<double>& spectrum, const Layout& from, const Layout& to,
                             const std::array<bool, 3>& wall);

/// Where two grids share no modes: each cell takes the value of the nearest, or `filler` where that is NaN.
std::vector<double> resample_cells(const std::vector<double>& field, const Grid& from, Grid to,
                                   double filler);

}  // namespace spinodal

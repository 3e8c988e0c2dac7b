#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/device/fft/slab.hpp"

namespace spinodal {

/// Gives each cell to the nearest of those seeds, round periodic edges too, and each seed's cells to one of
/// so many members. Grains of one member are kept as far apart as the count allows. Returns the member of
/// each cell of this rank's slab, from 0.
std::vector<std::uint8_t> voronoi_members(const Grid& grid, const std::vector<std::array<double, 3>>& seeds,
                                          int members, const Communicator& communicator = {});

}  // namespace spinodal

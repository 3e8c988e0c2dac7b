#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/device/fft/slab.hpp"

namespace spinodal {

/// Gives each cell to the nearest of those seeds, round periodic edges too, and each seed's cells to one of
/// so many members. Where there are too few, grains of one member are kept as far apart as the count allows.
/// Returns the member of each cell of this rank's slab, from 0.
std::vector<int> voronoi_members(const Grid& grid, const std::vector<std::array<double, 3>>& seeds,
                                 int members, const Communicator& communicator = {});

/// The same for a whole grid whose cells have their grains already, from 0. A cell of −1 has none.
std::vector<int> members_of_grains(const Grid& grid, std::vector<int> grain_of, std::size_t grains,
                                   int members);

}  // namespace spinodal

#pragma once

#include "engine/model/scenario/grid.hpp"
#include "engine/support/system/communicator.hpp"
#include "engine/support/system/stretch.hpp"

namespace spinodal {

/// One rank's share of a grid: in space, some planes across the last axis, and in Fourier space, all modes
/// with some values of kx. A mode's conjugate and, between walls, its partner N − m are then on the same
/// rank.
struct Slab {
    explicit Slab(const Grid& grid, const Communicator& communicator = {})
        : plane_cells(grid.cells() / grid.size.at(grid.axes - 1)),
          planes(Stretch::part(grid.size.at(grid.axes - 1), communicator.rank(), communicator.size())),
          columns(Stretch::part(grid.size[0] / 2 + 1, communicator.rank(), communicator.size())) {
        const std::size_t low = std::max<std::size_t>(columns.first, 1);
        const std::size_t high = std::min(columns.first + columns.count, (grid.size[0] + 1) / 2);
        if (grid.wall[0] && high > low) mirrors = {grid.size[0] - high + 1, high - low};
    }

    /// The most ranks that can each have a plane and a column.
    static std::size_t most_ranks(const Grid& grid) {
        return grid.axes == 1 ? 0 : std::min(grid.size.at(grid.axes - 1), grid.size[0] / 2 + 1);
    }

    Stretch cells() const { return planes.times(plane_cells); }
    std::size_t modes_x() const { return columns.count + mirrors.count; }

    /// Its planes, and the next if there is one, as a grid that does not wrap along the last axis.
    Grid with_next_plane(Grid grid) const {
        const int last = grid.axes - 1;
        const bool has_next = !grid.wall.at(last) || planes.first + planes.count < grid.size.at(last);
        grid.size.at(last) = planes.count + (has_next ? 1 : 0);
        grid.wall.at(last) = true;
        return grid;
    }

    std::size_t plane_cells;
    Stretch planes;
    Stretch columns;  ///< Of the mode numbers from 0 to NX/2.
    Stretch mirrors;  ///< Those above NX/2, which only walls have.
};

}  // namespace spinodal

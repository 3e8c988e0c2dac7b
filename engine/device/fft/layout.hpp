#pragma once

#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// Where a back end keeps mode (ix, iy, iz) of a spectrum. It stores ix < modes_x, which is NX/2 + 1 unless
/// x has walls, or else those of a Slab. The spectra of several fields follow each other.
struct Layout {
    Size3 size{};
    std::size_t modes_x = 0;
    Size3 stride{};

    /// [kz][ky][kx].
    static Layout rows_first(const Grid& grid) {
        const std::size_t modes_x = grid.wall[0] ? grid.size[0] : grid.size[0] / 2 + 1;
        return {grid.size, modes_x, {1, modes_x, modes_x * grid.size[1]}};
    }

    /// The same in 3D, but [kx][ky] in 2D.
    static Layout for_columns(const Grid& grid) {
        Layout layout = rows_first(grid);
        if (grid.size[2] == 1) layout.stride = {grid.size[1], 1, layout.modes()};
        return layout;
    }

    /// [kx][kz][ky], with so many values of kx.
    static Layout of_slab(const Grid& grid, std::size_t modes_x) {
        return {grid.size, modes_x, {grid.size[1] * grid.size[2], 1, grid.size[1]}};
    }

    /// In the same order, with another number of those.
    Layout with_modes_x(std::size_t count) const {
        Layout other{size, count, stride};
        for (std::size_t& step : other.stride) {
            if (step > stride[0] && modes_x > 0) step = step / modes_x * count;
        }
        return other;
    }

    std::size_t modes() const { return modes_x * size[1] * size[2]; }
    std::size_t index(const Size3& mode) const {
        return mode[0] * stride[0] + mode[1] * stride[1] + mode[2] * stride[2];
    }
    bool operator==(const Layout&) const = default;
};

}  // namespace spinodal

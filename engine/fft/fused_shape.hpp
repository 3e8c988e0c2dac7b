#pragma once

#include <optional>

#include "engine/compute/device.hpp"
#include "engine/compute/precision.hpp"
#include "engine/fft/grid.hpp"

namespace spinodal {

/// How the fused kernels map onto a device. It affects speed and round-off only.
struct FusedShape {
    std::size_t values = 16;       ///< Points per work-item, and the radix: 4, 8 or 16.
    std::size_t row_lines = 1;     ///< Pairs of rows per work-group.
    std::size_t column_lines = 1;  ///< Columns per work-group.
    std::size_t tile_x = 1;        ///< The work array's tiles; tile_y is even.
    std::size_t tile_y = 2;
    bool tiles_by_row = false;  ///< Neighbouring tiles follow x rather than y.
    bool split = false;         ///< Real and imaginary parts cross local memory separately.
    bool fetch_early = true;    ///< The state is read before the forward transform of a column.

    /// The radix of the first pass over n points.
    std::size_t first_radix(std::size_t n) const;

    /// The local memory of a group that transforms `lines` lines of n points, in complex numbers.
    std::size_t scratch(std::size_t n, std::size_t lines, Precision precision) const;

    bool fits(const Device& device, const Size3& size, Precision precision) const;

    bool operator==(const FusedShape&) const = default;
};

/// Whether the fused kernels know this size: 2D, with powers of two from 64 to 4096.
bool is_fused_size(const Size3& size);

/// The shape that tuning starts from, or none where the device's work-groups are too small for this size.
std::optional<FusedShape> choose_fused_shape(const Device& device, const Size3& size, Precision precision);

}  // namespace spinodal

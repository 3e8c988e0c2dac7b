#pragma once

#include "engine/device/fft/group_fft.hpp"
#include "engine/device/fft/workload.hpp"

namespace spinodal {

/// How the fused kernels map onto a device. It affects speed and round-off only.
struct FusedShape {
    std::size_t values = 16;       ///< Points per work-item, and the radix, as GroupFft takes it.
    std::size_t row_lines = 1;     ///< Pairs of rows per work-group.
    std::size_t column_lines = 1;  ///< Columns per work-group.
    std::size_t tile_x = 1;        ///< The work array's tiles.
    std::size_t tile_y = 2;
    bool tiles_by_row = false;  ///< Neighbouring tiles follow x rather than y.
    bool split = false;  ///< Real and imaginary parts cross local memory separately, even where both fit.
    bool fetch_early = true;  ///< The state is read before the forward transform of a column.
    bool prefetches = false;  ///< Rows call in those of a later work-group. Only for NVIDIA.
    bool chained = false;     ///< One launch makes many stages. Only for NVIDIA.
    /// For a CPU: the lines that share its vectors. Of all the above, only the radix then counts.
    std::size_t lanes = 0;

    /// Whether the work array of a GPU's kernels holds two real modes in each number
    /// (kernels/device/fft/gpu/work.cl).
    static bool packs(const Grid& grid) {
        return grid.wall[0] && grid.wall[1] && (grid.wall[2] || grid.size[2] == 1);
    }

    GroupFft along(int axis, const Device& device, const Workload& workload) const;
    bool fits(const Device& device, const Workload& workload) const;

    bool operator==(const FusedShape&) const = default;
};

/// Whether the fused kernels know this size: 2D or 3D, with products of 2, 3 and 5 from 16 to 8192.
bool is_fused_size(const Size3& size);
/// A work-item holds a line of every field, and compiles a transform for each.
inline constexpr std::size_t most_fused_fields = 8;

/// For a short run: without a chain, and on a small grid with few points to a work-item, so that each formula
/// is compiled few times. The launches take as long as such kernels do.
FusedShape quick_to_compile(FusedShape shape, const Device& device, const Workload& workload);

/// The shape that tuning starts from, or none where the device's work-groups are too small for this size.
std::optional<FusedShape> choose_fused_shape(const Device& device, const Workload& workload);

}  // namespace spinodal

#include "engine/device/fft/fused_shape.hpp"

#include <algorithm>
#include <bit>

namespace spinodal {
namespace {

/// With fewer lines to a work-group, where that would be too large.
FusedShape shrunk(FusedShape shape, const Device& device, const Workload& workload) {
    const bool flat = workload.grid.size[2] == 1;
    for (int axis = 0; axis < (flat ? 2 : 3); ++axis) {
        const auto is_too_large = [&] {
            const GroupFft fft = shape.along(axis, device, workload);
            return !fft.fits(device) || fft.group_size() > (flat && fft.parts > 1 ? 256 : 512);
        };
        for (std::size_t& lines = axis == 0 ? shape.row_lines : shape.column_lines;
             lines > 1 && is_too_large();)
            lines /= 2;
    }
    return shape;
}

/// These two were measured on an H100.
FusedShape flat_shape(const Device& device, const Workload& workload) {
    const std::size_t longest = std::ranges::max(workload.grid.size);
    const bool single = workload.precision == Precision::fp32;
    const std::size_t lines = single || longest <= 512 ? 2 : 1;
    FusedShape shape{.row_lines = lines, .column_lines = lines, .tile_x = 4, .tile_y = single ? 4U : 2U};
    if (longest <= 512) shape.values = 8;
    if (longest > 4096) {
        shape.values = 32;
        shape.tile_y = 4;
        shape.fetch_early = single;  // In double precision the line alone takes half of the registers.
    }
    if (FusedShape::packs(workload.grid) && longest > 1024) shape.fetch_early = false;
    shape = shrunk(shape, device, workload);
    shape.prefetches = device.is_nvidia() && shape.along(0, device, workload).parts == 2;
    return shape;
}

/// Its stages share work-groups, so in 2D these get about as many items along x as along y.
FusedShape chained_shape(FusedShape shape, const Device& device, const Workload& workload) {
    const int last = workload.grid.size[2] == 1 ? 1 : 2;
    if (last == 2) {
        shape.values = 8;
        shape.row_lines = 16;
        shape.column_lines = 32;
        shape = shrunk(shape, device, workload);
    }
    const auto items = [&](int axis) { return shape.along(axis, device, workload).group_size(); };
    while (last == 1 && 2 * items(0) <= items(last) && shape.row_lines < 16) shape.row_lines *= 2;
    while (2 * items(last) <= items(0) && shape.column_lines < 32) shape.column_lines *= 2;
    shape.chained = true;
    return shape;
}

FusedShape solid_shape(const Device& device, const Workload& workload) {
    const std::size_t per_sector = 32 / (2 * real_bytes(workload.precision));
    FusedShape shape{.row_lines = std::clamp<std::size_t>(std::bit_floor(1024 / workload.grid.size[0]), 1, 4),
                     .column_lines = 4 * per_sector,
                     .tile_x = 4,
                     .tile_y = 1,
                     .tiles_by_row = true,
                     .fetch_early = false};
    // The radix that leaves room for the most columns, and so for the widest accesses.
    const FusedShape best = shrunk(shape, device, workload);
    shape.values = workload.precision == Precision::fp32 ? 32 : 8;
    const FusedShape other = shrunk(shape, device, workload);
    return other.column_lines > best.column_lines ? other : best;
}

}  // namespace

GroupFft FusedShape::along(int axis, const Device& device, const Workload& workload) const {
    return {
        device, workload.precision, workload.grid.size.at(axis), values, axis == 0 ? row_lines : column_lines,
        split};
}

bool FusedShape::fits(const Device& device, const Workload& workload) const {
    const Grid& grid = workload.grid;
    if (!is_fused_size(grid.size) || workload.fields > most_fused_fields) return false;
    if (lanes > 0) {
        const std::size_t longest = std::max({grid.size[0] * workload.fields, grid.size[1], grid.size[2]});
        // Mesa's compiler never finishes these kernels.
        return !device.is_gpu && device.platform != "rusticl" &&
               (longest + 16) * 2 * lanes * real_bytes(workload.precision) < device.local_memory;
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (grid.size.at(axis) > 1 && !along(axis, device, workload).fits(device)) return false;
    }
    return (!chained || device.has_fences()) && (!prefetches || device.is_nvidia());
}

bool is_fused_size(const Size3& size) {
    const auto known = [](std::size_t n) { return n >= 16 && n <= 8192 && transforms_fast(n); };
    return known(size[0]) && known(size[1]) && (size[2] == 1 || known(size[2]));
}

FusedShape quick_to_compile(FusedShape shape, const Device& device, const Workload& workload) {
    shape.chained = false;
    const std::size_t longest = std::ranges::max(workload.grid.size);
    if (shape.lanes > 0 || workload.grid.size[2] > 1 || longest > 1024) return shape;
    FusedShape quick = shape;
    quick.values = longest > 512 ? 4 : 2;
    quick = shrunk(quick, device, workload);
    return quick.fits(device, workload) ? quick : shape;
}

std::optional<FusedShape> choose_fused_shape(const Device& device, const Workload& workload) {
    if (!is_fused_size(workload.grid.size)) return std::nullopt;
    for (const std::size_t lanes : {8, 4}) {
        if (const FusedShape shape{.values = 8, .lanes = lanes}; shape.fits(device, workload)) return shape;
    }
    const FusedShape shape = (workload.grid.size[2] == 1 ? flat_shape : solid_shape)(device, workload);
    const std::size_t most_chained = workload.grid.size[2] == 1 ? 1 << 20 : 1 << 19;
    if (workload.grid.cells() * workload.fields <= most_chained &&
        std::ranges::max(workload.grid.size) <= 2048) {
        if (const FusedShape chained = chained_shape(shape, device, workload); chained.fits(device, workload))
            return chained;
    }
    return shape.fits(device, workload) ? std::optional(shape) : std::nullopt;
}

}  // namespace spinodal

#include "engine/fft/fused_shape.hpp"

#include <algorithm>
#include <bit>
#include <vector>

namespace spinodal {

std::size_t FusedShape::first_radix(std::size_t n) const {
    while (n > values) n /= values;
    return n;
}

std::size_t FusedShape::scratch(std::size_t n, std::size_t lines, Precision precision) const {
    // The gaps that slot() in kernels/stockham.cl leaves.
    const std::size_t per_bank_row = 128 / (real_bytes(precision) * (split ? 1 : 2)) / lines;
    const std::size_t slots = (n + n / std::min(values, std::max(per_bank_row, first_radix(n)))) * lines;
    return split ? slots / 2 : slots;
}

bool FusedShape::fits(const Device& device, const Size3& size, Precision precision) const {
    const auto line_fits = [&](std::size_t n, std::size_t lines, std::size_t tile) {
        const std::size_t items = n / values;
        return n <= values * values * values * values && tile <= items &&
               items * lines <= device.largest_group &&
               scratch(n, lines, precision) * 2 * real_bytes(precision) <= device.local_memory;
    };
    return line_fits(size[0], row_lines, tile_x) && line_fits(size[1], column_lines, tile_y);
}

bool is_fused_size(const Size3& size) {
    const auto known = [](std::size_t n) { return std::has_single_bit(n) && n >= 64 && n <= 4096; };
    return known(size[0]) && known(size[1]) && size[2] == 1;
}

std::optional<FusedShape> choose_fused_shape(const Device& device, const Size3& size, Precision precision) {
    if (!is_fused_size(size)) return std::nullopt;
    // Measured on an H100 and on PoCL; the best comes first.
    const bool single = precision == Precision::fp32;
    const FusedShape plain{.tile_x = 4, .tile_y = single ? 4U : 2U, .fetch_early = single};
    std::vector<FusedShape> candidates;
    if (device.is_gpu && std::max(size[0], size[1]) <= 512) candidates.emplace_back(plain).values = 8;
    if (single) candidates.push_back({.row_lines = 2, .column_lines = 2, .tile_x = 4, .tile_y = 4});
    candidates.push_back(plain);
    candidates.emplace_back(plain).split = true;
    for (const FusedShape& shape : candidates) {
        if (shape.fits(device, size, precision)) return shape;
    }
    return std::nullopt;
}

}  // namespace spinodal

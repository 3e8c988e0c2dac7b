#include "engine/device/stencil/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/device/sparse/pieces.hpp"

namespace spinodal {
namespace {

/// A reach near 0 would make the equations needlessly stiff.
int packed(Outline::Crossing crossing) {
    const auto bits = [](double share) { return static_cast<int>(std::lround(share * 0x1p14)); };
    return bits(std::clamp(crossing.reach, 0x1p-8, 1.0)) | bits(crossing.area) << 16;
}

/// Calls `join` with each pair of cells inside that share a face, the lower one first, and with its axis.
template <typename Join>
void for_open_faces(const Grid& grid, const std::vector<bool>& inside, const Join& join) {
    for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
        for (int axis = 0; axis < grid.axes && inside[cell]; ++axis) {
            if (const std::optional<std::size_t> next = grid.neighbour(cell, axis); next && inside[*next])
                join(cell, *next, axis);
        }
    }
}

}  // namespace

std::size_t first_map_word(const Grid& grid, const Outline& outline) {
    const std::size_t cells = outline.inside.size();
    const std::size_t words = (cells + 3) / 4 + (outline.crossing ? cells * 2 * grid.axes : 0);
    return words + words % 2;
}

std::vector<int> mesh_of(const Grid& grid, const Outline& outline, Precision precision) {
    constexpr unsigned is_inside = 1U << 6;
    const std::size_t cells = outline.inside.size();
    const std::size_t first_crossing = (cells + 3) / 4;
    std::vector<int> words(first_map_word(grid, outline));
    for (const std::span<const double> map : outline.maps) {
        const std::vector<float> narrowed(map.begin(),
                                          precision == Precision::fp32 ? map.end() : map.begin());
        const std::span<const std::byte> bytes =
            precision == Precision::fp32 ? std::as_bytes(std::span(narrowed)) : std::as_bytes(map);
        words.resize(words.size() + bytes.size() / sizeof(int));
        std::memcpy(&words[words.size() - bytes.size() / sizeof(int)], bytes.data(), bytes.size());
    }
    if (cells == 0) return words;
    const std::span flags(reinterpret_cast<std::uint8_t*>(words.data()), cells);
    for (std::size_t cell = 0; cell < cells; ++cell) flags[cell] = outline.inside[cell] ? is_inside : 0;
    for_open_faces(grid, outline.inside, [&](std::size_t lower, std::size_t upper, int axis) {
        flags[lower] |= 2U << 2 * axis;
        flags[upper] |= 1U << 2 * axis;
    });
    for (int side = 0; side < 2 * grid.axes && outline.crossing; ++side) {
        for (std::size_t cell = 0; cell < cells; ++cell) {
            const bool is_edge = outline.inside[cell] && (flags[cell] >> side & 1) == 0;
            words[first_crossing + side * cells + cell] =
                packed(is_edge ? outline.crossing(cell, side) : Outline::Crossing());
        }
    }
    return words;
}

std::vector<int> pieces_of(const Grid& grid, const std::vector<bool>& inside) {
    Pieces<int> joined(inside.size());
    for_open_faces(grid, inside, [&](std::size_t lower, std::size_t upper, int) {
        joined.join(static_cast<int>(lower), static_cast<int>(upper));
    });
    // Each cell outside is a piece by itself, and loses its number.
    int count = 0;
    std::vector<int> pieces = std::move(joined).numbered(count);
    std::vector<int> numbers(count, -1);
    count = 0;
    for (std::size_t cell = 0; int& piece : pieces) {
        if (inside[cell++] && numbers[piece] < 0) numbers[piece] = count++;
        piece = numbers[piece];
    }
    return pieces;
}

}  // namespace spinodal

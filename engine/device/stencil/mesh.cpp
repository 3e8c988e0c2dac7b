#include "engine/device/stencil/mesh.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/support/system/parallel.hpp"

namespace spinodal {
namespace {

/// A reach near 0 would make the equations needlessly stiff.
int packed(Outline::Crossing crossing) {
    const auto bits = [](double share) { return static_cast<int>(std::lround(share * 0x1p14)); };
    return bits(std::clamp(crossing.reach, 0x1p-8, 1.0)) | bits(crossing.area) << 16;
}

}  // namespace

double Weights::face(int axes, int side) const {
    const int width = face_bits(axes);
    return (bits >> width * side & ((1U << width) - 1)) * 2.0 / (1 << width);
}

void Weights::set_cell(double weight) {
    bits |= static_cast<std::uint32_t>(std::clamp(std::lround(weight * 128), 1L, 255L)) << 24;
}

void Weights::set_face(int axes, int side, double weight) {
    const int width = face_bits(axes);
    bits |= static_cast<std::uint32_t>(std::lround(std::min(weight, largest_face(axes)) / 2 * (1 << width)))
            << width * side;
}

std::vector<double> cell_weights(const Grid& grid, const Outline& outline) {
    std::vector<double> all(outline.weights.empty() && !grid.is_radial() ? 0 : grid.cells());
    for (std::size_t cell = 0; cell < all.size(); ++cell) {
        const double own = !outline.weights.empty() ? outline.weights[cell].cell()
                           : outline.inside.empty() ? 1
                                                    : outline.inside[cell];
        all[cell] = grid.is_radial() ? own * grid.radial_weight(cell % grid.size[0]) : own;
    }
    return all;
}

std::size_t first_crossing_word(const Outline& outline) {
    return outline.weights.empty() ? (outline.inside.size() + 3) / 4 : outline.weights.size();
}

std::size_t first_map_word(const Grid& grid, const Outline& outline) {
    const std::size_t words =
        first_crossing_word(outline) + (outline.crossing ? grid.cells() * 2 * grid.axes : 0);
    return words + words % 2;
}

std::vector<int> mesh_of(const Grid& grid, const Outline& outline, std::span<const double> weights,
                         Precision precision) {
    std::vector<int> words(first_map_word(grid, outline));
    const auto append = [&](std::span<const double> map) {
        if (map.empty()) return;
        const std::vector<float> narrowed(map.begin(),
                                          precision == Precision::fp32 ? map.end() : map.begin());
        const std::span<const std::byte> bytes =
            precision == Precision::fp32 ? std::as_bytes(std::span(narrowed)) : std::as_bytes(map);
        words.resize(words.size() + bytes.size() / sizeof(int));
        std::memcpy(&words[words.size() - bytes.size() / sizeof(int)], bytes.data(), bytes.size());
    };
    std::ranges::for_each(outline.maps, append);
    words.reserve(words.size() +
                  (outline.slot_count * grid.cells() + weights.size() + outline.tables.size()) *
                      real_bytes(precision) / sizeof(int));
    words.resize(words.size() + outline.slot_count * grid.cells() * real_bytes(precision) / sizeof(int));
    append(weights);
    append(outline.tables);
    const std::size_t cells = outline.inside.size();
    const std::span crossings = std::span(words).subspan(first_crossing_word(outline));
    in_parallel(cells, 1 << 14, [&](std::size_t cell, std::size_t end) {
        for (; cell < end; ++cell) {
            const bool is_inside = outline.inside[cell] != 0;
            unsigned flags = is_inside ? 1U << 6 : 0;
            for (int side = 0; side < 2 * grid.axes && (is_inside || outline.crossing); ++side) {
                const std::optional<std::size_t> next = grid.beside(cell, side);
                const bool is_open = is_inside && next && outline.inside[*next];
                flags |= is_open ? 1U << side : 0;
                if (outline.crossing)
                    crossings[side * cells + cell] =
                        packed(is_inside && !is_open ? outline.crossing(cell, side) : Outline::Crossing());
            }
            if (outline.weights.empty()) {
                reinterpret_cast<std::uint8_t*>(words.data())[cell] = static_cast<std::uint8_t>(flags);
            } else {
                words[cell] = static_cast<int>(outline.weights[cell].bits);
            }
        }
    });
    return words;
}

}  // namespace spinodal

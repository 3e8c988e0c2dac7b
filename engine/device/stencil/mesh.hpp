#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/device/compute/precision.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// The volume of a cell and the areas of its faces, over those of a whole one. All are below 2, and are
/// rounded to fit one word: the faces share its low three bytes, and the cell has the high one. A side is
/// twice its axis, plus 1 for the upper one.
struct Weights {
    std::uint32_t bits = 0;

    static constexpr int face_bits(int axes) { return axes == 3 ? 4 : 6; }
    static constexpr double largest_face(int axes) { return 2 - 2.0 / (1 << face_bits(axes)); }

    double cell() const { return (bits >> 24) / 128.0; }
    double face(int axes, int side) const;
    /// Each may be called once.
    void set_cell(double weight);
    void set_face(int axes, int side, double weight);
};

/// Which cells a mask or a surface keeps, where its true edge runs, and what the maps hold.
struct Outline {
    /// 1 or 0 for each cell of the box.
    using Flags = std::vector<std::uint8_t>;

    /// Where a grid line leaves the domain: how far from the last point, over the spacing, and the cosine
    /// between the line and the edge's normal.
    struct Crossing {
        double reach = 0.5;
        double area = 1;
    };

    Flags inside;  ///< Empty for the whole box.
    /// From a cell towards a side. Without it, the edge is the staircase. Several threads call it at once.
    std::function<Crossing(std::size_t cell, int side)> crossing = {};
    std::vector<Weights> weights = {};  ///< Empty where every cell and every open face is whole.
    /// The true volume of a cell is that of the grid, times its weight, times this.
    double volume_scale = 1;
    std::vector<std::span<const double>> maps = {};
    std::size_t slot_count =
        0;  ///< Of a sparse family. The labels of each are one more map, which starts as 0.
    std::span<const double> tables = {};

    bool has_numbers() const { return !maps.empty() || slot_count > 0 || !tables.empty(); }
};

/// The weight of each cell, with that of its radius. It is empty where all cells inside are alike.
std::vector<double> cell_weights(const Grid& grid, const Outline& outline);

/// An outline as kernels/device/stencil/places.cl reads it, in words of four bytes.
///
/// It starts with the flags of each cell of the box. Those are its Weights, or without any a byte: bit 6 is
/// set inside, and the bit of a side where the next cell there is inside too, so that the face between them
/// is open. With a true edge, a word for each side of each cell follows: the reach in its low half and the
/// area in its high one, both in units of 2⁻¹⁴. Last come the maps and any `weights` of the cells, each with
/// a real number for each cell, and the entries of the tables.
std::vector<int> mesh_of(const Grid& grid, const Outline& outline, std::span<const double> weights,
                         Precision precision);

/// The words at which the crossings and the maps start.
std::size_t first_crossing_word(const Outline& outline);
std::size_t first_map_word(const Grid& grid, const Outline& outline);

}  // namespace spinodal

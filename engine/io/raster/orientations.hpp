#pragma once

#include <array>
#include <span>

#include "engine/io/raster/raster.hpp"

namespace spinodal {

/// The rotations that leave a lattice as it is.
struct LatticeSymmetry {
    int fold = 1;             ///< Of its z axis.
    bool has_dyads = false;   ///< A half turn about x.
    bool has_triads = false;  ///< A third of a turn about the diagonal of a cube.
};

struct Orientation {
    std::array<double, 3> angles{};  ///< Bunge's φ₁, Φ and φ₂, in radians.
    int phase = 0;                   ///< From 1, or 0 for a point that was not indexed.
};

/// Numbers the grains of a flat map from 1. Neighbours are of one grain where they have the same phase and
/// are misoriented by less than 5°. A point without a phase gets 0. `symmetries` has an entry for each phase.
std::vector<double> grains_among(std::span<const Orientation> points, std::size_t width,
                                 std::span<const LatticeSymmetry> symmetries);

}  // namespace spinodal

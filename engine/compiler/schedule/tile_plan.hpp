#pragma once

#include "engine/compiler/schedule/schedule.hpp"

namespace spinodal {

/// The cells around a tile in which a value is needed, along each axis.
struct Halo {
    std::array<int, 3> below{};
    std::array<int, 3> above{};

    bool operator==(const Halo&) const = default;
};

/// How a step of stencils runs on tiles (kernels/device/stencil/tiles.cl).
///
/// A work-group copies the inputs of its tile, with their halos, into local memory. It then works out each
/// value that a stencil reads, level by level and in ever smaller halos, and last the step's results. So
/// nested derivatives make one pass through global memory.
struct TilePlan {
    /// A value in local memory.
    struct Array {
        Expression node;  ///< None for the flags of a mask.
        Halo halo = {};
        int level = 0;           ///< 0 for an input; else it follows the arrays that it reads.
        unsigned flux_axes = 0;  ///< Those along which it is mirrored as a flux, as bits.
        Size3 size = {};         ///< With the halo, and padded for a vector.
        std::size_t run = 1;     ///< As for the results.
        std::size_t start = 0;
    };

    TilePlan(const Schedule::Step& step, const DeviceLimits& limits);

    /// The tiles along each axis.
    Size3 counts(const Size3& slab) const;

    Size3 tile{1, 1, 1};
    /// The rows of results that a work-item of a GPU takes together, so that they share what they read.
    std::size_t run = 1;
    /// By level, and those of one level and halo side by side. An input that is not among them is read from
    /// global memory.
    std::vector<Array> arrays;
    std::size_t values = 1;  ///< In local memory.
    /// All its arrays fit, and their halos do not outweigh the tile.
    bool is_efficient = false;
};

/// The halo in which a step reads each value that it does not work out itself.
std::map<Expression, Halo> input_halos(const Schedule::Step& step);

/// Joins each run of steps at the points into one, with any totals that follow, for as long as its plan is
/// efficient.
void fuse_stencil_steps(std::vector<Schedule::Step>& steps, const DeviceLimits& limits);

}  // namespace spinodal

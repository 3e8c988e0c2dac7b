#pragma once

#include "engine/compiler/codegen/cell_code.hpp"
#include "engine/device/fft/pass.hpp"

namespace spinodal {

/// A Schedule as OpenCL (kernels/solver/steps.cl), with all that it takes to run it.
struct ScheduleCode {
    static constexpr const char* kernels_path = "kernels/solver/step_kernels.cl";

    struct Step {
        Schedule::Step::Kind kind = Schedule::Step::Kind::points;
        int phase = 0;
        std::optional<PassSource> pass = {};  ///< Of a step with transforms.
        int totals_place = 0;                 ///< Which result of a reduction it fills.
        /// Of a step on tiles: the size of one, and their number along each axis. Any other step has none.
        Size3 tile = {};
        Size3 tiles = {};
        std::vector<CellArray> ghost_inputs = {};  ///< Of which a slab needs its neighbours' planes.

        std::size_t tile_count() const { return tiles[0] * tiles[1] * tiles[2]; }
    };

    /// A schedule with figures is one of stepping_targets(), and gets the kernels of
    /// kernels/solver/divide.cl. One that `ends_in_stage` gets those of kernels/solver/chebyshev.cl, and a
    /// last step on tiles then makes the stage.
    ScheduleCode(const Schedule& schedule, const DeviceLimits& limits, bool ends_in_stage = false);

    std::vector<Step> steps;
    Generated kernels;  ///< Of all steps that are no passes.
    UniformTable uniforms;
    std::vector<Schedule::Solve> solves;
    int direction_phase = 0;
    int box_phase = 0;
    int solution_slots = 0;
    int cell_slots = 0;
    int mode_slots = 0;
    int total_slots = 0;
    int ghost_planes = 1;
    std::vector<int> totalled;  ///< The slot of each of the targets' totals.
};

}  // namespace spinodal

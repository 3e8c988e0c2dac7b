#pragma once

#include "engine/compiler/codegen/printer.hpp"
#include "engine/compiler/schedule/schedule.hpp"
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
    };

    /// A schedule with figures is one of stepping_targets(). Its state loses the modes that dealiasing drops,
    /// and it gets the kernels of kernels/solver/divide.cl.
    explicit ScheduleCode(const Schedule& schedule);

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
    std::vector<int> totalled;  ///< The slot of each of the targets' totals.
};

}  // namespace spinodal

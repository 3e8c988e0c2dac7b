#pragma once

#include "engine/codegen/printer.hpp"
#include "engine/equations/schedule.hpp"
#include "engine/fft/pass.hpp"

namespace spinodal {

/// A Schedule as OpenCL (kernels/solver/steps.cl), with all that it takes to run it.
struct ScheduleCode {
    static constexpr const char* kernels_path = "kernels/solver/step_kernels.cl";

    struct Step {
        Schedule::Step::Kind kind = Schedule::Step::Kind::points;
        int phase = 0;
        Channels channels = {};  ///< Of a step with transforms, and its file and source.
        const char* path = nullptr;
        Generated source = {};
        int totals_place = 0;  ///< Which result of a reduction it fills.
    };

    /// With `cuts_state`, the state loses the modes that dealiasing drops.
    explicit ScheduleCode(const Schedule& schedule, bool cuts_state = false);

    std::vector<Step> steps;
    Generated kernels;  ///< Of all steps that are no passes.
    UniformTable uniforms;
    std::vector<Schedule::Solve> solves;
    int direction_phase = 0;
    int solution_slots = 0;
    int cell_slots = 0;
    int mode_slots = 0;
    int total_slots = 0;
    std::vector<int> totalled;  ///< The slot of each of the goals' totals.
};

/// For kernels/solver/divide.cl, from a schedule of stepping_goals().
Code divisor_code(const Schedule& schedule);

}  // namespace spinodal

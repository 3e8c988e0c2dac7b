#pragma once

#include "engine/codegen/printer.hpp"
#include "engine/equations/schedule.hpp"
#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// A Schedule as OpenCL (kernels/solver/steps.cl), with all that it takes to run it.
struct ScheduleCode {
    static constexpr const char* pass_path = "kernels/solver/step_pass.cl";
    static constexpr const char* kernels_path = "kernels/solver/step_kernels.cl";

    struct Step {
        Schedule::Step::Kind kind = Schedule::Step::Kind::points;
        int phase = 0;
        Channels channels = {};  ///< Of a pass, and its source.
        Generated source = {};
        int totals_place = 0;  ///< Which result of a reduction it fills.
    };

    /// With `cuts_state`, the state loses the modes that dealiasing drops.
    explicit ScheduleCode(const Schedule& schedule, bool cuts_state = false);

    std::vector<Step> steps;
    Generated kernels;  ///< Of all steps that are no passes.
    UniformTable uniforms;
    int cell_slots = 0;
    int mode_slots = 0;
    int total_slots = 0;
    std::vector<int> totalled;  ///< The slot of each of the goals' totals.
};

/// For kernels/solver/divide.cl, from a schedule of stepping_goals().
Code divisor_code(const Schedule& schedule);

}  // namespace spinodal

#pragma once

#include <variant>

#include "engine/codegen/schedule_code.hpp"
#include "engine/fft/reduction.hpp"
#include "engine/solver/device_model.hpp"
#include "engine/solver/space.hpp"

namespace spinodal {

/// Runs a Schedule: it holds a kernel or a pass for each step, and the slots between them.
class DeviceSchedule {
public:
    /// Builds the steps side by side.
    DeviceSchedule(Space& space, const DeviceModel& model, ScheduleCode code);

    /// Enqueues the first phase.
    void evaluate(const Buffer& state, const Buffer& result, const StepControls& controls = {});
    /// Enqueues the second. The state of the first must still be as it was.
    void apply(const Buffer& direction, const Buffer& product);

    /// For kernels that read MEAN() and LARGEST().
    const Buffer& totals() const { return totals_; }
    /// Of the goals' `totalled`, for that state. It waits for the device.
    std::vector<double> means(const Buffer& state);

private:
    void run(int phase, const Buffer& direction, const Buffer& result);

    Space& space_;
    ScheduleCode code_;
    DeviceUniforms uniforms_;
    std::vector<std::variant<Pass, Kernel, Reduction>> steps_;
    Buffer cells_;
    Buffer modes_;
    Buffer totals_;
    const Buffer* state_ = nullptr;
    Int4 draw_{};
    Int4 highest_{};
};

/// A schedule for those goals, which are made in a copy of the system's graph.
using GoalMaker = std::function<Schedule::Goals(const EquationSystem&, OperatorGraph&)>;
DeviceSchedule make_schedule(Space& space, const DeviceModel& model, const GoalMaker& goals);

}  // namespace spinodal

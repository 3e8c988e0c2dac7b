#pragma once

#include <variant>

#include <map>
#include "engine/codegen/schedule_code.hpp"
#include "engine/fft/reduction.hpp"
#include "engine/solver/device_model.hpp"
#include "engine/solver/krylov.hpp"
#include "engine/solver/space.hpp"

namespace spinodal {

/// Runs a Schedule: it holds a kernel or a pass for each step, and the slots between them.
class DeviceSchedule {
public:
    DeviceSchedule(Space& space, const DeviceModel& model, ScheduleCode code);

    /// Enqueues the phases of a state. A solve waits for the device, and throws StepFailed where it does not
    /// converge.
    void evaluate(const Buffer& state, const Buffer& result, const StepControls& controls = {});
    /// The same for those of a direction. The state must still be as it was.
    void apply(const Buffer& direction, const Buffer& product);

    bool is_empty() const { return steps_.empty(); }
    /// For kernels that read MEAN() and LARGEST().
    const Buffer& totals() const { return totals_; }
    /// Of the goals' `totalled`, for that state. It waits for the device.
    std::vector<double> means(const Buffer& state);

private:
    /// What solves of one size and kind share.
    struct Workshop {
        StateAlgebra algebra;
        std::unique_ptr<Krylov> krylov;
        Buffer x;

        Workshop(const Space& space, const LinearProblem& problem);
    };

    /// That phase, and those that follow it by way of solves.
    void run_from(int phase, const Buffer& direction, const Buffer& result);
    void run(int phase, const Buffer& direction, const Buffer& result);
    Workshop& workshop(const LinearProblem& problem);
    void solve(const Schedule::Solve& solve);

    Space& space_;
    ScheduleCode code_;
    DeviceUniforms uniforms_;
    std::vector<std::variant<Pass, Kernel, Reduction>> steps_;
    Buffer cells_;
    Buffer modes_;
    Buffer totals_;
    Buffer solutions_;
    std::map<std::pair<std::size_t, bool>, Workshop> workshops_;
    const Buffer* state_ = nullptr;
    Int4 draw_{};
    Int4 highest_{};
};

/// A schedule for those goals, which are made in a copy of the system's graph.
using GoalMaker = std::function<Schedule::Goals(const EquationSystem&, OperatorGraph&)>;
DeviceSchedule make_schedule(Space& space, const DeviceModel& model, const GoalMaker& goals);

}  // namespace spinodal

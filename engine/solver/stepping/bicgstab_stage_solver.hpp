#pragma once

#include "engine/solver/problem/krylov.hpp"
#include "engine/solver/problem/right_hand_side.hpp"
#include "engine/solver/stepping/stage_solver.hpp"

namespace spinodal {

/// Stages of a right-hand side. Each Newton step solves J x = h du/dt − lag.
class BiCgStabStageSolver : public StageSolver {
public:
    BiCgStabStageSolver(Space& space, DeviceModel& model);

private:
    void evaluate(double h, Buffer& change) override;
    StepControls controls(double h) const override;
    DeviceSchedule* schedule() override { return &rhs_.schedule(); }
    void start_newton_step(double h, std::size_t number, double tolerance) override;
    Failure finish_newton_step(int& iterations) override {
        iterations = iterations_;
        return failure_;
    }

    RightHandSide rhs_;
    std::unique_ptr<Krylov> krylov_;
    /// For a system whose corrections are solved for in other variables: the way back, and room for those.
    DeviceSchedule unscaling_;
    Buffer scaled_;
    /// Of the latest solve.
    int iterations_ = 0;
    Failure failure_ = Failure::none;
};

}  // namespace spinodal

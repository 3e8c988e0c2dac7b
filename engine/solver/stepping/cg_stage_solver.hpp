#pragma once

#include "engine/solver/stepping/stage_solver.hpp"

namespace spinodal {

/// Stages whose Jacobian can be made symmetric, by preconditioned conjugate gradients. A whole step of
/// Newton's method runs on the device (kernels/solver/newton.cl).
class CgStageSolver : public StageSolver {
public:
    CgStageSolver(Space& space, DeviceModel& model, const DiagonalCode& code);

    /// h du/dt − lag, at the guess.
    void evaluate(double h, Buffer& residual) override;

private:
    void start_newton_step(double h, std::size_t number, double tolerance) override;
    Failure finish_newton_step(int& iterations) override;
    void start(double h, int cap, double tolerance, int expected_cycles);
    /// Returns the notes of the control block.
    std::vector<double> finish(int& cycles);

    Pipeline& pipeline_;
    DeviceUniforms waves_;
    DeviceUniforms locals_;
    /// The cycles that the latest first, second and later solve needed.
    std::array<int, 3> expected_{};
    std::size_t latest_ = 0;  ///< Which of those is under way.

    Buffer r_;
    Buffer p_;
    Buffer s_;
    Pass pass_;
};

}  // namespace spinodal

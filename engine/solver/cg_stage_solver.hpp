#pragma once

#include <future>

#include "engine/solver/stage_solver.hpp"

namespace spinodal {

/// Stages whose Jacobian can be made symmetric, by preconditioned conjugate gradients
/// (kernels/solver/stage.cl).
class CgStageSolver : public StageSolver {
public:
    CgStageSolver(Space& space, DeviceModel& model, const DiagonalCode& code);

    void configure(const Settings& settings) override;
    void exchange(const Archive& archive) override { archive("expected_iterations", expected_); }
    void find_change(const Buffer& state, double h, Buffer& change) override;

    /// The stage's residual at the guess, divided by a.
    const Buffer& linearise(double h);

private:
    /// The kernels, being compiled side by side.
    struct Builds {
        std::future<Pass> linearise;
        std::future<Pass> iteration;
        std::future<cl::Program> sums;
    };

    CgStageSolver(Space& space, DeviceModel& model, const DiagonalCode& code, Builds builds);
    Failure newton_step(double h, std::size_t number, int& iterations) override;
    Failure iterate(int& iterations, int& expected);

    Pipeline& pipeline_;
    DeviceUniforms waves_;
    DeviceUniforms locals_;
    Int4 highest_{};
    /// The iterations that the latest first, second and later solve needed.
    std::array<int, 3> expected_{};

    Buffer r_;
    Buffer p_;
    Buffer q_;
    Buffer log_;  ///< The sums of the latest iterations.
    Pass linearise_;
    Pass iteration_;
    cl::Program sums_;
    Reduction total_cg_;
    Reduction apply_correction_;
    Kernel to_change_;
};

}  // namespace spinodal

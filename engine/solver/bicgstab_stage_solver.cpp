#include "engine/solver/bicgstab_stage_solver.hpp"

#include <cmath>

namespace spinodal {

BiCgStabStageSolver::BiCgStabStageSolver(Space& space, DeviceModel& model)
    : StageSolver(space, model), rhs_(space, model, Stepping::implicit), krylov_(make_bicgstab(algebra_)) {}

void BiCgStabStageSolver::find_change(const Buffer& state, double h, Buffer& change) {
    guess_.copy_from(state);
    evaluate(h, change);
}

void BiCgStabStageSolver::evaluate(double h, Buffer& change) {
    rhs_.evaluate(guess_, {.step = h, .damping = stiffness_.curvatures, .dealias = settings_.dealias},
                  change);
}

Failure BiCgStabStageSolver::newton_step(double h, std::size_t /*number*/, double tolerance,
                                         int& iterations) {
    Buffer& residual = krylov_->right_side();
    Buffer& spare = krylov_->spare();
    evaluate(h, residual);
    combine({{residual, {{1, residual}, {-1, lag_}}}, {spare, {{1, lag_}}}});
    // Round-off gives the lag a mean, which a predictor would magnify from step to step. The correction takes
    // it back.
    rhs_.remove_fixed_parts(spare);
    combine(x_, {{1, spare}, {-1, lag_}});

    const Failure failure = krylov_->solve(rhs_.jacobian(), x_, tolerance, settings_.cg_cap, iterations);
    if (failure != Failure::none) return failure;
    combine(
        {{guess_, {{1, guess_}, {1, x_}}}, {lag_, {{1, lag_}, {1, x_}}}, {spare, {{1, guess_}, {1, x_}}}});
    rhs_.remove_fixed_parts(spare);
    const StateAlgebra::Products whole = algebra_.products(x_, guess_, guess_);
    sizes_ = {std::sqrt(whole.aa), std::sqrt(whole.bb), std::sqrt(algebra_.products(spare, spare, spare).aa)};
    return Failure::none;
}

}  // namespace spinodal

#include "engine/solver/stepping/bicgstab_stage_solver.hpp"

#include "engine/model/equations/dilute.hpp"

namespace spinodal {

BiCgStabStageSolver::BiCgStabStageSolver(Space& space, DeviceModel& model)
    : StageSolver(space, model),
      rhs_(space, model, Stepping::implicit),
      krylov_(make_bicgstab(algebra_)),
      unscaling_(make_schedule(space, model, unscaling_targets)),
      scaled_(unscaling_.is_empty() ? space.make_state(0) : space.make_state()) {}

StepControls BiCgStabStageSolver::controls(double h) const {
    StepControls found = StageSolver::controls(h);
    if (unscaling_.is_empty()) return found;
    const std::vector<double> balanced = balanced_curvatures(model_.host(), h);
    for (std::size_t i = 0; i < found.damping.size(); ++i)
        found.damping[i] =
            std::isnormal(balanced[i]) ? std::clamp(found.damping[i], balanced[i] / 10, balanced[i]) : 1;
    return found;
}

void BiCgStabStageSolver::evaluate(double h, Buffer& change) {
    rhs_.evaluate(guess_, controls(h), change);
}

void BiCgStabStageSolver::start_newton_step(double h, std::size_t number, double tolerance) {
    Buffer& residual = krylov_->right_side();
    Buffer& spare = krylov_->spare();
    evaluate(h, residual);
    combine({{residual, {{1, residual}, {-1, lag_}}}, {spare, {{1, lag_}}}});
    // Round-off gives the lag a mean, which a predictor would magnify from step to step. The correction takes
    // it back.
    rhs_.remove_fixed_parts(spare);
    combine(x_, {{1, spare}, {-1, lag_}});

    LinearOperator jacobian = rhs_.jacobian();
    jacobian.weigh = [&](const Buffer& first) {
        if (number == 0) algebra_.weigh(guess_, lag_, first);
    };
    const bool is_scaled = !unscaling_.is_empty();
    if (is_scaled) scaled_.clear();
    failure_ = krylov_->solve(jacobian, is_scaled ? scaled_ : x_, tolerance, settings_.cg_cap, iterations_);
    if (is_scaled) {
        unscaling_.evaluate(guess_, spare, controls(h));
        unscaling_.apply(scaled_, spare);
        combine(x_, {{1, x_}, {1, spare}});
    }
    if (failure_ == Failure::none) combine({{guess_, {{1, guess_}, {1, x_}}}, {lag_, {{1, lag_}, {1, x_}}}});
}

}  // namespace spinodal

#include "engine/solver/stepping/cg_stage_solver.hpp"

#include <algorithm>

namespace spinodal {

CgStageSolver::CgStageSolver(Space& space, DeviceModel& model, const DiagonalCode& code)
    : StageSolver(space, model),
      pipeline_(space.pipeline()),
      waves_(pipeline_, model, code.waves.uniforms),
      locals_(pipeline_, model, code.local.uniforms),
      r_(space.make_state()),
      p_(space.make_state()),
      s_(space.make_state()),
      pass_(
          pipeline_.build_pass(diagonal_pass(code, Stepping::implicit, pipeline_.fields(), space.macros()))) {
}

void CgStageSolver::evaluate(double h, Buffer& residual) {
    int cycles = 2;
    start(h, 0, 0, cycles);
    finish(cycles);
    residual.copy_from(r_);
}

void CgStageSolver::start_newton_step(double h, std::size_t number, double tolerance) {
    latest_ = std::min(number, expected_.size() - 1);
    start(h, settings_.cg_cap, tolerance, expected_.at(latest_));
    has_shown_guess_ = true;
}

Failure CgStageSolver::finish_newton_step(int& iterations) {
    const std::vector<double> notes = finish(expected_.at(latest_));
    iterations = static_cast<int>(notes[3]);
    const auto failure = static_cast<Failure>(notes[4]);
    has_shown_guess_ &= failure == Failure::none;
    return failure;
}

void CgStageSolver::start(double h, int cap, double tolerance, int expected_cycles) {
    const Grid& grid = pipeline_.grid();
    const StepControls step = controls(h);
    pass_.bind_cells(scratch_, *shown_, cap, tolerance, locals_.update(step))
        .bind_modes(guess_, lag_, x_, r_, p_, s_, cap > 0 ? 1 : 0, step.draw, grid.units(),
                    grid.highest_modes(settings_.dealias), waves_.update(step));
    pipeline_.run_to_end(pass_, expected_cycles, std::int64_t{cap} + 3);
}

std::vector<double> CgStageSolver::finish(int& cycles) {
    std::vector<double> notes = pipeline_.notes_of(pass_, cycles);
    space_.evaluations += 1 + static_cast<std::int64_t>(notes[3]);
    return notes;
}

}  // namespace spinodal

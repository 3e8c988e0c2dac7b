#include "engine/solver/cg_stage_solver.hpp"

#include <algorithm>
#include <cmath>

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

void CgStageSolver::find_change(const Buffer& state, double h, Buffer& change) {
    guess_.copy_from(state);
    lag_.clear();
    find_residual(h, change);
}

bool CgStageSolver::show_in(Buffer& fields) {
    fields_ = &fields;
    return true;
}

void CgStageSolver::find_residual(double h, Buffer& residual) {
    int trips = 2;
    run(h, 0, 0, residual, trips);
}

Failure CgStageSolver::newton_step(double h, std::size_t number, double tolerance, int& iterations) {
    const std::vector<double> notes =
        run(h, settings_.cg_cap, tolerance, r_, expected_.at(std::min(number, expected_.size() - 1)));
    iterations = static_cast<int>(notes[3]);
    const auto failure = static_cast<Failure>(notes[4]);
    if (failure == Failure::none) sizes_ = {std::sqrt(notes[0]), std::sqrt(notes[1]), std::sqrt(notes[2])};
    return failure;
}

std::vector<double> CgStageSolver::run(double h, int cap, double tolerance, Buffer& residual, int& trips) {
    const Grid& grid = pipeline_.grid();
    pass_.bind_cells(scratch_, *fields_, locals_.update())
        .bind_modes(guess_, lag_, x_, residual, p_, s_, cap, tolerance, grid.units(),
                    grid.highest_modes(settings_.dealias),
                    waves_.update({.step = h, .damping = stiffness_.curvatures}));
    return pipeline_.steer(pass_, trips);
}

}  // namespace spinodal

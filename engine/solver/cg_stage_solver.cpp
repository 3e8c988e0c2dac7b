#include "engine/solver/cg_stage_solver.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {
namespace {

/// Also the most iterations between two looks at the log.
constexpr int log_length = 64;

std::future<Pass> build_aside(const Space& space, const char* path, const Generated& generated) {
    return std::async(std::launch::async, [=, &space] {
        return space.pipeline().build_pass(PassKind::once, path, generated + space.macros());
    });
}

}  // namespace

CgStageSolver::CgStageSolver(Space& space, DeviceModel& model, const DiagonalCode& code)
    : CgStageSolver(space, model, code,
                    {build_aside(space, "kernels/solver/linearise.cl", code.waves.source + code.local.source),
                     // For one field it does not depend on the free energy, so a new one finds it built.
                     build_aside(space, "kernels/solver/cg_iteration.cl",
                                 code.waves.source +
                                     (model.host().field_count() == 1 ? Generated() : code.local.source)),
                     std::async(std::launch::async, &Pipeline::build, &space.pipeline(),
                                "kernels/solver/cg_sums.cl", code.waves.source + space.macros())}) {}

CgStageSolver::CgStageSolver(Space& space, DeviceModel& model, const DiagonalCode& code, Builds builds)
    : StageSolver(space, model),
      pipeline_(space.pipeline()),
      waves_(pipeline_, model, code.waves.uniforms),
      locals_(pipeline_, model, code.local.uniforms),
      r_(space.make_state()),
      p_(space.make_state()),
      q_(space.make_state()),
      log_(pipeline_.make_buffer(log_length * Reduction::result_size)),
      linearise_(builds.linearise.get()),
      iteration_(builds.iteration.get()),
      sums_(builds.sums.get()),
      total_cg_(pipeline_, sums_, "total_cg", pipeline_.modes()),
      apply_correction_(pipeline_, sums_, "apply_correction", pipeline_.modes()),
      to_change_(pipeline_.kernel(sums_, "residual_to_change")) {}

void CgStageSolver::configure(const Settings& settings) {
    StageSolver::configure(settings);
    highest_ = pipeline_.grid().highest_modes(settings.dealias);
    expected_.fill(2);
}

void CgStageSolver::find_change(const Buffer& state, double h, Buffer& change) {
    guess_.copy_from(state);
    lag_.clear();
    linearise(h);
    to_change_.bind(change, r_, pipeline_.grid().units(), highest_, waves_.latest())
        .run_items(pipeline_.modes());
}

const Buffer& CgStageSolver::linearise(double h) {
    waves_.update({.step = h, .damping = stiffness_.curvatures});
    locals_.update();
    pipeline_.run(linearise_.bind_cells(scratch_, locals_.latest())
                      .bind_modes(guess_, lag_, r_, pipeline_.grid().units(), highest_, waves_.latest()));
    return r_;
}

Failure CgStageSolver::newton_step(double h, std::size_t number, int& iterations) {
    linearise(h);
    const Failure failure = iterate(iterations, expected_.at(std::min(number, expected_.size() - 1)));
    if (failure != Failure::none) return failure;
    const std::vector<double> sums =
        apply_correction_(x_, p_, guess_, lag_, log_, (iterations - 1) % log_length, pipeline_.grid().units(),
                          waves_.latest())
            .read();
    sizes_ = {std::sqrt(sums[0]), std::sqrt(sums[1]), std::sqrt(sums[2])};
    return Failure::none;
}

/// CG takes its coefficients from the log on the device. The host enqueues as many iterations as the last
/// solve needed, and only then reads the log; any beyond convergence just improve the solution.
Failure CgStageSolver::iterate(int& iterations, int& expected) {
    const Real4 units = pipeline_.grid().units();
    pipeline_.fields() == 1 ? iteration_.bind_cells(scratch_)
                            : iteration_.bind_cells(scratch_, locals_.latest());
    double target = 0;
    for (int batch = expected; iterations < settings_.cg_cap; batch = 2 + iterations / 6) {
        const int first = iterations;
        const int end = std::min(settings_.cg_cap, first + std::min(batch, log_length));
        for (; iterations < end; ++iterations) {
            const int previous = (iterations - 1) % log_length;
            pipeline_.run(
                iteration_.bind_modes(x_, r_, p_, q_, log_, previous, units, highest_, waves_.latest()));
            total_cg_.into(log_, iterations % log_length, r_, p_, q_, units, highest_, waves_.latest());
        }
        const std::vector<double> log = log_.read();
        for (int i = first; i < end; ++i) {
            const auto sums = std::span(log).subspan(i % log_length * Reduction::result_size);
            const double size = sums[0];
            const double curvature = sums[1];
            if (!std::isfinite(size + curvature)) return Failure::blew_up;
            if (i == 0) target = size * settings_.cg_tolerance * settings_.cg_tolerance;
            const bool vanished = size < 1e6 * smallest(pipeline_.precision());
            if (!vanished && curvature <= 0) return Failure::not_convex;
            if (vanished || size * (1 - (2 * sums[2] - size / curvature * sums[3]) / curvature) <= target) {
                expected = i + 1;
                return Failure::none;
            }
        }
    }
    return Failure::cg_cap;
}

}  // namespace spinodal

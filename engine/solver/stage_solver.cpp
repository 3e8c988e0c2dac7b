#include "engine/solver/stage_solver.hpp"

#include <cmath>

#include "engine/solver/bicgstab_stage_solver.hpp"
#include "engine/solver/cg_stage_solver.hpp"

namespace spinodal {

StageSolver::StageSolver(Space& space, DeviceModel& model)
    : space_(space),
      model_(model),
      algebra_(space),
      guess_(space.make_state()),
      lag_(space.make_state()),
      x_(space.make_state()),
      scratch_(space.pipeline().make_field()) {}

void StageSolver::configure(const Settings& settings) {
    settings_ = settings;
    effort_ = {};
}

const Buffer& StageSolver::to_fields(const Buffer& state) {
    space_.to_fields(state, scratch_);
    return scratch_;
}

void StageSolver::set_correction(const std::vector<Term>& terms) {
    combine(x_, terms);
    sizes_.correction = std::sqrt(algebra_.products(x_, x_, x_).aa);
}

Failure StageSolver::correct(double time, double h) {
    model_.set_time(time);
    return counted_step(h, 0, settings_.cg_tolerance);
}

Failure StageSolver::solve(double time, double h) {
    model_.set_time(time);
    double tolerance = settings_.cg_tolerance;
    for (int i = 0; i < settings_.newton_cap; ++i) {
        if (const Failure failure = counted_step(h, i, tolerance); failure != Failure::none) return failure;
        effort_.near_cap |= i + 1 > 0.7 * settings_.newton_cap;
        // A steep f″ makes the first correction small, however far there is to go.
        const bool trusted = i > 0 || !stiffness_.is_steep || settings_.newton_cap == 1;
        if (trusted && sizes_.correction <= settings_.newton_tolerance + 8 * round_off() * sizes_.field)
            return Failure::none;
        // Where the next correction should be too small to matter, a rough solve is enough to confirm that.
        const bool confirms =
            settings_.confirms_roughly && tolerance * sizes_.correction < settings_.newton_tolerance;
        tolerance = confirms ? std::max(0.3, settings_.cg_tolerance) : settings_.cg_tolerance;
    }
    return Failure::newton_cap;
}

Failure StageSolver::counted_step(double h, std::size_t number, double tolerance) {
    int iterations = 0;
    const Failure failure = newton_step(h, number, tolerance, iterations);
    ++effort_.newton;
    effort_.cg += iterations;
    effort_.near_cap |= iterations > 0.7 * settings_.cg_cap;
    return failure == Failure::none && !std::isfinite(sizes_.field) ? Failure::blew_up : failure;
}

void StageSolver::warm_up() {
    configure({});
    combine(lag_, {});
    correct(0, 0);
}

std::unique_ptr<StageSolver> make_stage_solver(Space& space, DeviceModel& model) {
    if (const DiagonalCode* code = model.diagonal(Stepping::implicit))
        return std::make_unique<CgStageSolver>(space, model, *code);
    return std::make_unique<BiCgStabStageSolver>(space, model);
}

}  // namespace spinodal

#include "engine/solver/stepping/semi_implicit.hpp"

#include <fmt/format.h>

#include "engine/solver/problem/krylov.hpp"
#include "engine/solver/problem/right_hand_side.hpp"

namespace spinodal {
namespace {

StepControls controls_for(const DeviceModel& model, double dt, const SemiImplicit::Settings& settings) {
    return {dt, dt, std::vector(model.host().fields.size(), settings.stabilizer), settings.curvatures,
            settings.dealias};
}

/// A step is one pass, whose end starts the next.
class DiagonalSteps : public SemiImplicit {
public:
    DiagonalSteps(Space& space, const DeviceModel& model, const DiagonalCode& code)
        : space_(space),
          pipeline_(space.pipeline()),
          model_(model),
          waves_(pipeline_, model, code.waves.uniforms),
          locals_(pipeline_, model, code.local.uniforms),
          pass_(pipeline_.build_pass(
              diagonal_pass(code, Stepping::semi_implicit, pipeline_.fields(), space.macros()))) {}

    void advance(Buffer& state, std::int64_t step, std::int64_t count, double dt,
                 const Settings& settings) override {
        const Grid& grid = pipeline_.grid();
        const Uniforms& waves = waves_.update(controls_for(model_, dt, settings));
        const Int4 highest = grid.highest_modes(settings.dealias);
        pass_.bind_cells(locals_.update());
        space_.evaluations += count;
        if (!model_.host().is_noisy())
            return pipeline_.resume(pass_.bind_modes(state, grid.units(), highest, waves), count);
        for (const std::int64_t end = step + count; step < end; ++step)
            pipeline_.resume(pass_.bind_modes(state, noise_draw(settings.seed, step, settings.part),
                                              grid.units(), highest, waves),
                             1);
    }

    void finish(const Buffer& /*state*/, Buffer& fields) override { pipeline_.finish_inverse(fields); }

private:
    Space& space_;
    Pipeline& pipeline_;
    const DeviceModel& model_;
    DeviceUniforms waves_;
    DeviceUniforms locals_;
    Pass pass_;
};

/// u ← u + (1 − Δt J)⁻¹ Δt du/dt, where J is the stiff part of the Jacobian. Without stiff walls J has its
/// largest coefficients throughout, so that this is a division.
class ScheduledSteps : public SemiImplicit {
public:
    ScheduledSteps(Space& space, const DeviceModel& model)
        : space_(space),
          model_(model),
          rhs_(space, model, Stepping::semi_implicit),
          change_(model.host().has_stiff_walls ? space.make_state() : space.make_state(0)) {
        if (!model.host().has_stiff_walls) return;
        krylov_ = make_bicgstab(algebra_.emplace(space));
        algebra_->join_parts_of(model.host());
    }

    void advance(Buffer& state, std::int64_t step, std::int64_t count, double dt,
                 const Settings& settings) override {
        StepControls controls = controls_for(model_, dt, settings);
        controls.solve_tolerance = settings.solve_tolerance;
        controls.has_even_steps = true;
        controls.approach = dt > 0 ? 1 / dt : 0;
        for (const std::int64_t end = step + count; step < end; ++step) {
            controls.draw = noise_draw(settings.seed, step, settings.part);
            if (krylov_) {
                rhs_.evaluate(state, controls, krylov_->right_side());
                solve(state, settings, dt);
                algebra_->combine(state, {{1, state}, {1, change_}});
            } else {
                rhs_.add_quotient(state, controls);
            }
        }
    }

    void finish(const Buffer& state, Buffer& fields) override { space_.to_fields(state, fields); }
    DeviceSchedule* schedule() override { return &rhs_.schedule(); }

private:
    void solve(const Buffer& state, const Settings& settings, double dt) {
        int iterations = 0;
        change_.clear();
        LinearOperator stiff_part = rhs_.jacobian();
        stiff_part.weigh = [&](const Buffer& first) { algebra_->weigh(state, change_, first); };
        const Failure failure =
            krylov_->solve(stiff_part, change_, settings.cg_tolerance, settings.cg_cap, iterations);
        if (failure == Failure::blew_up)
            change_.fill(NAN, 0, change_.size());  // The next check deals with it.
        if (failure != Failure::cg_cap) return;
        throw StepFailed(fmt::format(
            "The linear solve did not converge in {} iterations. Set time.step below {:g}, or raise "
            "time.cg_iterations or time.cg_tolerance.",
            settings.cg_cap, dt));
    }

    Space& space_;
    const DeviceModel& model_;
    RightHandSide rhs_;
    std::optional<StateAlgebra> algebra_;
    Buffer change_;
    std::unique_ptr<Krylov> krylov_;
};

}  // namespace

std::unique_ptr<SemiImplicit> make_semi_implicit(Space& space, const DeviceModel& model) {
    if (const DiagonalCode* code = model.diagonal(Stepping::semi_implicit))
        return std::make_unique<DiagonalSteps>(space, model, *code);
    return std::make_unique<ScheduledSteps>(space, model);
}

}  // namespace spinodal

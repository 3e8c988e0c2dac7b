#include "engine/solver/semi_implicit.hpp"

#include <fmt/format.h>

#include "engine/solver/bicgstab.hpp"

namespace spinodal {
namespace {

std::vector<double> terms_for(const DeviceModel& model, double dt, const SemiImplicit::Settings& settings) {
    return model.terms(dt, std::vector(model.host().fields.size(), settings.stabilizer), settings.curvatures);
}

/// A step is one pass, whose end starts the next.
class DiagonalSteps : public SemiImplicit {
public:
    DiagonalSteps(Pipeline& pipeline, const DeviceModel& model)
        : pipeline_(pipeline),
          model_(model),
          noisy_(model.host().is_noisy()),
          pass_(pipeline.build_pass(PassKind::both, "kernels/solver/semi_implicit.cl",
                                    model_source(model.host()))) {}

    void advance(Buffer& state, std::int64_t step, std::int64_t count, double dt,
                 const Settings& settings) override {
        const Grid& grid = pipeline_.grid();
        const std::vector<double> terms = terms_for(model_, dt, settings);
        const Int4 highest = grid.highest_modes(settings.dealias);
        pass_.bind_cells(model_.parameters());
        if (!noisy_) return pipeline_.resume(pass_.bind_modes(state, grid.units(), highest, terms), count);
        for (const std::int64_t end = step + count; step < end; ++step)
            pipeline_.resume(
                pass_.bind_modes(state, noise_draw(settings.seed, step), grid.units(), highest, terms), 1);
    }

    void finish(const Buffer& /*state*/, Buffer& fields) override { pipeline_.finish_inverse(fields); }

private:
    Pipeline& pipeline_;
    const DeviceModel& model_;
    bool noisy_;
    Pass pass_;
};

/// u ← u + (1 + Δt A (L + S))⁻¹ Δt du/dt. On the whole box, A there has the largest mobility throughout,
/// which makes it diagonal (Zhu, Chen, Shen and Tikare, Phys. Rev. E 60, 1999).
class RhsSteps : public SemiImplicit {
public:
    RhsSteps(Space& space, const DeviceModel& model)
        : space_(space),
          model_(model),
          rhs_(make_rhs(space, model, RightHandSide::Scheme::semi_implicit)),
          algebra_(space),
          change_(space.make_state()) {
        if (space.is_masked()) krylov_.emplace(space, algebra_, *rhs_);
    }

    void advance(Buffer& state, std::int64_t step, std::int64_t count, double dt,
                 const Settings& settings) override {
        const std::vector<double> terms = terms_for(model_, dt, settings);
        for (const std::int64_t end = step + count; step < end; ++step) {
            rhs_->evaluate(state, {terms, settings.dealias, noise_draw(settings.seed, step)},
                           krylov_ ? krylov_->right_side() : change_);
            if (krylov_) {
                solve(settings, dt);
            } else {
                rhs_->precondition(change_);
            }
            algebra_.combine(state, {{1, state}, {1, change_}});
        }
    }

    void finish(const Buffer& state, Buffer& fields) override { space_.to_fields(state, fields); }

private:
    void solve(const Settings& settings, double dt) {
        int iterations = 0;
        change_.clear();
        const Failure failure = krylov_->solve(change_, settings.cg_tolerance, settings.cg_cap, iterations);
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
    std::unique_ptr<RightHandSide> rhs_;
    StateAlgebra algebra_;
    Buffer change_;
    std::optional<BiCgStab> krylov_;
};

}  // namespace

std::unique_ptr<SemiImplicit> make_semi_implicit(Space& space, const DeviceModel& model) {
    if (needs_rhs(space, model.host())) return std::make_unique<RhsSteps>(space, model);
    return std::make_unique<DiagonalSteps>(space.pipeline(), model);
}

}  // namespace spinodal

// u₁ = u₀ + Δt u̇₁, with the error estimate ½ max |u₁ − u₀ − Δt u̇₀| and the step control of Christlieb, Jones,
// Promislow, Wetton and Willoughby, J. Comput. Phys. (2014).

#include <algorithm>
#include <cmath>

#include "engine/solver/implicit_scheme.hpp"

namespace spinodal {
namespace {

class BackwardEuler : public ImplicitScheme {
public:
    using ImplicitScheme::ImplicitScheme;

    Failure attempt(const Buffer& state, double time, double dt) override {
        solver_.combine({{solver_.guess(), {{1, state}, {dt / span_, change()}}},
                         {solver_.lag(), {{dt / span_, change()}}}});
        return solver_.solve(time + dt, dt);
    }

    double error(double dt, double tolerance) override {
        return largest_error({{0.5, solver_.lag()}, {-0.5 * dt / span_, change()}}, tolerance);
    }

    void accept(double dt) override {
        std::swap(change(), solver_.lag());
        span_ = dt;
    }

    double step_ratio(double error) override { return std::min(1.3, 0.8 / std::sqrt(error)); }
    double steady_error() const override { return std::pow(0.8, 2); }

private:
    /// span·u̇₀, from the last step. Evaluating u̇₀ afresh would multiply round-off by the stiffest rate.
    Buffer& change() { return memory_[0]; }
};

}  // namespace

std::unique_ptr<ImplicitScheme> make_backward_euler(StageSolver& solver, ImplicitScheme::Memory& memory,
                                                    double span) {
    return std::make_unique<BackwardEuler>(solver, memory, span);
}

}  // namespace spinodal

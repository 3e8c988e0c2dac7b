// The L-stable, diagonally implicit Runge-Kutta method of second order, with γ = 1 − 1/√2:
//
//     uᵧ = u₀ + γΔt u̇ᵧ,     u₁ = u₀ + (1 − γ)Δt u̇ᵧ + γΔt u̇₁.
//
// Its error is estimated against the third-order quadrature of u̇₀, u̇ᵧ and u̇₁, in the maximum norm.

#include <algorithm>
#include <cmath>

#include "engine/solver/implicit_scheme.hpp"

namespace spinodal {
namespace {

constexpr double gamma = 1 - std::numbers::sqrt2 / 2;

class Dirk2 : public ImplicitScheme {
public:
    using ImplicitScheme::ImplicitScheme;

    Failure attempt(const Buffer& state, double time, double dt) override {
        const StageSolver::Term lag{gamma * dt / span_, change()};
        solver_.combine({{solver_.guess(), {{1, state}, lag}}, {solver_.lag(), {lag}}});
        if (const Failure failure = solver_.solve(time + gamma * dt, gamma * dt); failure != Failure::none)
            return failure;
        solver_.combine({{solver_.guess(), {{1, state}, {1 / gamma, solver_.lag()}}},
                         {stage_change(), {{1, solver_.lag()}}}});
        return solver_.solve(time + dt, gamma * dt);
    }

    double error(double dt, double tolerance) override {
        constexpr double middle = 1 / (6 * gamma * (1 - gamma)) - (1 - gamma);
        constexpr double last = (2 - 3 * gamma) / (6 * (1 - gamma)) - gamma;
        return largest_error({{-(middle + last) * dt / span_, change()},
                              {middle / gamma, stage_change()},
                              {last / gamma, solver_.lag()}},
                             tolerance);
    }

    void accept(double dt) override {
        std::swap(change(), solver_.lag());
        span_ = gamma * dt;
    }

    double step_ratio(double error) override { return std::min(1.3, 0.8 / std::cbrt(error)); }
    double steady_error() const override { return std::pow(0.8, 3); }

private:
    /// span·u̇₀, and γΔt u̇ᵧ.
    Buffer& change() { return memory_[0]; }
    Buffer& stage_change() { return memory_[1]; }
};

}  // namespace

std::unique_ptr<ImplicitScheme> make_dirk2(StageSolver& solver, ImplicitScheme::Memory& memory, double span) {
    return std::make_unique<Dirk2>(solver, memory, span);
}

}  // namespace spinodal

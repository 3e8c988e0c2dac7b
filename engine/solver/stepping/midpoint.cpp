// The implicit midpoint rule, linearised at the start of the step, with J the Jacobian there:
//
//     (1 − ½Δt J) (u₁ − u₀) = Δt u̇(u₀) + noise.
//
// It is of second order without noise. The noise is that of u₀, which is Itô's meaning, and a linear equation
// gets its exact stationary spectrum at any step. It hardly damps stiff modes, so it starts with short steps.

#include "engine/solver/stepping/method.hpp"

namespace spinodal {
namespace {

class Midpoint : public Method {
public:
    using Method::Method;

    Failure attempt(const Buffer& state, const Step& step) override {
        solver_.combine({{solver_.guess(), {{1, state}}}, {solver_.lag(), {}}});
        solver_.start_correction(step.at(0.5), step.dt / 2);
        solver_.set_guess({{1, state}, {2, solver_.correction()}});
        return Failure::none;
    }
};

}  // namespace

std::unique_ptr<Method> make_midpoint(StageSolver& solver, Method::Memory& memory, double span) {
    return std::make_unique<Midpoint>(solver, memory, span);
}

}  // namespace spinodal

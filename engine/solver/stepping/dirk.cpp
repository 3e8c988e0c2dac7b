// Diagonally implicit Runge-Kutta methods that are L-stable, and whose last stage is their result:
//
//     uᵢ = u₀ + Δt (Σ aᵢⱼ u̇ⱼ + γ u̇ᵢ),   j < i,          error ≈ Δt Σ eⱼ u̇ⱼ.
//
// u̇₀ is that of the last stage of the step before. Evaluating it afresh would multiply round-off by the
// stiffest rate.

#include <cmath>
#include <numbers>
#include <numeric>

#include "engine/solver/stepping/method.hpp"

namespace spinodal {
namespace {

struct Tableau {
    double gamma = 1;
    std::vector<std::vector<double>> a;  ///< A row for each implicit stage, from j = 0 on.
    std::vector<double> e;
    int error_power = 2;
    /// A stage's first guess of u̇ is the polynomial through so many earlier ones.
    std::size_t predictors = 1;

    /// How far along the step a stage lies.
    double c(std::size_t stage) const {
        return stage == 0 ? 0 : std::accumulate(a[stage - 1].begin(), a[stage - 1].end(), gamma);
    }

    /// The weight of each earlier u̇ in that guess, by Lagrange's formula.
    std::vector<double> prediction(std::size_t stage) const {
        std::vector<double> weights(stage);
        const std::size_t first = stage - std::min(stage, predictors);
        for (std::size_t j = first; j < stage; ++j) {
            weights[j] = 1;
            for (std::size_t k = first; k < stage; ++k)
                weights[j] *= k == j ? 1 : (c(stage) - c(k)) / (c(j) - c(k));
        }
        return weights;
    }
};

class Dirk : public Method {
public:
    Dirk(const Tableau& tableau, StageSolver& solver, Memory& memory, double span)
        : Method(solver, memory, span), tableau_(tableau) {}

    Failure attempt(const Buffer& state, const Step& step) override {
        for (std::size_t stage = 1; stage <= tableau_.a.size(); ++stage) {
            if (stage > 1) std::swap(memory_[stage - 1], solver_.lag());
            const std::vector<double> predicted = tableau_.prediction(stage);
            std::vector<StageSolver::Term> guess{{1, state}};
            std::vector<StageSolver::Term> lag;
            for (std::size_t j = 0; j < stage; ++j) {
                guess.push_back(term(j, tableau_.a[stage - 1][j] + tableau_.gamma * predicted[j], step.dt));
                lag.push_back(term(j, tableau_.gamma * predicted[j], step.dt));
            }
            solver_.combine({{solver_.guess(), guess}, {solver_.lag(), lag}});
            const double time = step.at(stage == tableau_.a.size() ? 1 : tableau_.c(stage));
            if (const Failure failure = solver_.solve(time, tableau_.gamma * step.dt);
                failure != Failure::none)
                return failure;
        }
        return Failure::none;
    }

    ErrorEstimate estimate_error(double dt) override {
        std::vector<StageSolver::Term> terms{{tableau_.e.back() / tableau_.gamma, solver_.lag()}};
        for (std::size_t j = 0; j < tableau_.a.size(); ++j) terms.push_back(term(j, tableau_.e[j], dt));
        solver_.set_correction(terms);
        return {1, tableau_.error_power};
    }

    void accept(double dt) override {
        std::swap(memory_[0], solver_.lag());
        span_ = tableau_.gamma * dt;
    }

private:
    /// That weight times Δt u̇ⱼ. The memory holds span·u̇₀, and then each γΔt u̇ⱼ.
    StageSolver::Term term(std::size_t j, double weight, double dt) const {
        return {j == 0 ? weight * dt / span_ : weight / tableau_.gamma, memory_[j]};
    }

    const Tableau& tableau_;
};

}  // namespace

std::unique_ptr<Method> make_backward_euler(StageSolver& solver, Method::Memory& memory, double span) {
    static const Tableau tableau{.a = {{0}}, .e = {-0.5, 0.5}};
    return std::make_unique<Dirk>(tableau, solver, memory, span);
}

/// Alexander's, SIAM J. Numer. Anal. 14 (1977). Its error is measured against a quadrature of third order.
std::unique_ptr<Method> make_dirk2(StageSolver& solver, Method::Memory& memory, double span) {
    constexpr double gamma = 1 - std::numbers::sqrt2 / 2;
    constexpr double middle = 1 / (6 * gamma * (1 - gamma)) - (1 - gamma);
    constexpr double last = (2 - 3 * gamma) / (6 * (1 - gamma)) - gamma;
    static const Tableau tableau{
        .gamma = gamma, .a = {{0}, {0, 1 - gamma}}, .e = {-(middle + last), middle, last}, .error_power = 3};
    return std::make_unique<Dirk>(tableau, solver, memory, span);
}

/// The implicit half of ARK4(3)6L[2]SA, of Kennedy and Carpenter, Appl. Numer. Math. 44 (2003). Its stages
/// are of second order, so it keeps its accuracy where a wall or a stiff reaction is driven.
std::unique_ptr<Method> make_dirk4(StageSolver& solver, Method::Memory& memory, double span) {
    static const Tableau tableau{
        .gamma = 0.25,
        .a = {{0.25},
              {8611.0 / 62500, -1743.0 / 31250},
              {5012029.0 / 34652500, -654441.0 / 2922500, 174375.0 / 388108},
              {15267082809.0 / 155376265600, -71443401.0 / 120774400, 730878875.0 / 902184768,
               2285395.0 / 8070912},
              {82889.0 / 524892, 0, 15625.0 / 83664, 69875.0 / 102672, -2260.0 / 8211}},
        .e = {82889.0 / 524892 - 4586570599.0 / 29645900160, 0, 15625.0 / 83664 - 178811875.0 / 945068544,
              69875.0 / 102672 - 814220225.0 / 1159782912, -2260.0 / 8211 + 3700637.0 / 11593932,
              0.25 - 61727.0 / 225920},
        .error_power = 4,
        .predictors = 3};
    return std::make_unique<Dirk>(tableau, solver, memory, span);
}

}  // namespace spinodal

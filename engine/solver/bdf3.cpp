// Variable-step BDF of order k ≤ 3, linearised once at its predictor. With τⱼ = tₙ₊₁ − tₙ₋ⱼ, the divided
// differences Dⱼ of the last states, and Φⱼ = τ₀ ⋯ τⱼ₋₁ Dⱼ, σⱼ = 1/τ₀ + ⋯ + 1/τⱼ₋₁:
//
//     predictor = uₙ + Σ Φⱼ,     uₙ₊₁ = predictor + x,     Σ σⱼ Φⱼ + σₖ x = u̇ₙ₊₁,     error ≈ x/(σₖ τₖ).
//
// Near the limit of a logarithm, f″ changes too fast for one linearisation, and x comes from Newton's method.
// The history starts as u₀ and u̇₀, which is the same time twice, and gains an order with each step.

#include <algorithm>
#include <cmath>

#include "engine/solver/implicit_scheme.hpp"

namespace spinodal {
namespace {

class Bdf3 : public ImplicitScheme {
public:
    using ImplicitScheme::ImplicitScheme;

    Failure attempt(const Buffer& state, double time, double dt) override {
        const double h = 1 / sigma(order_, dt);
        std::vector<StageSolver::Term> predictor{{1, state}};
        std::vector<StageSolver::Term> lag;
        for (int j = 1; j <= order_; ++j) {
            predictor.push_back({stretch(j, dt), difference(j)});
            lag.push_back({h * sigma(j, dt) * stretch(j, dt), difference(j)});
        }
        solver_.combine({{solver_.guess(), predictor}, {solver_.lag(), lag}});
        if (!solver_.is_steep()) return solver_.correct(time + dt, h);

        const Failure failure = solver_.solve(time + dt, h);
        for (StageSolver::Term& term : lag) term.weight = -term.weight;
        lag.push_back({1, solver_.lag()});
        solver_.set_correction(lag);
        return failure;
    }

    /// Relative to the pattern's amplitude, since an error made while it is faint grows along with it.
    double error(double dt, double tolerance) override {
        const StageSolver::Sizes& sizes = solver_.sizes();
        const double allowed =
            tolerance * std::max(amplitude_, sizes.moving) + 4 * solver_.round_off() * sizes.field;
        power_ = order_ + 1;
        return sizes.correction == 0
                   ? 0
                   : sizes.correction / (sigma(order_, dt) * (dt + ages_.at(order_))) / allowed;
    }

    void accept(double dt) override {
        const int next_order = std::min(order_ + 1, 3);
        std::vector<StateAlgebra::Sum> sums;
        for (int j = 1; j <= next_order; ++j) {
            sums.push_back({difference(j), {}});
            for (int i = j; i <= order_; ++i) sums.back().terms.push_back({stretch(i, dt), difference(i)});
            sums.back().terms.push_back({1, solver_.correction()});
        }
        solver_.combine(sums);
        for (int j = 1; j <= next_order; ++j) scales_.at(j) = product(j, dt);
        for (int j = 3; j >= 1; --j) ages_.at(j) = dt + ages_.at(j - 1);
        order_ = next_order;
        amplitude_ = std::max(amplitude_, solver_.sizes().moving);
    }

    /// Proportional-integral control. Steps that keep growing by more than 1.5 would make BDF3 unstable.
    double step_ratio(double error) override {
        if (error > 1) return 0.8 * std::pow(error, -1.0 / power_);
        error = std::max(error, 1e-3);
        const double ratio = 0.93 * std::pow(error, -0.7 / power_) * std::pow(last_error_, 0.4 / power_);
        last_error_ = error;
        return std::min(1.5, ratio);
    }

    double steady_error() const override { return std::pow(0.93, power_ / (0.7 - 0.4)); }

    void exchange(const Archive& archive) override {
        archive("order", order_);
        archive("ages", ages_);
        archive("scales", scales_);
        archive("amplitude", amplitude_);
        archive("last_error", last_error_);
        if (order_ < 1 || order_ > 3) archive.refuse("order");
    }

private:
    /// Holds Dⱼ times scales_[j].
    Buffer& difference(int j) { return memory_.at(j - 1); }
    double stretch(int j, double dt) const { return product(j, dt) / scales_.at(j); }

    double product(int j, double dt) const {
        return j == 0 ? 1 : product(j - 1, dt) * (dt + ages_.at(j - 1));
    }
    double sigma(int j, double dt) const {
        return j == 0 ? 0 : sigma(j - 1, dt) + 1 / (dt + ages_.at(j - 1));
    }

    int order_ = 1;
    std::array<double, 4> ages_{};  ///< tₙ − tₙ₋ⱼ
    std::array<double, 4> scales_{1, span_};
    double amplitude_ = 0;  ///< The largest so far.
    double power_ = 2;      ///< Of Δt in the latest error.
    double last_error_ = 1;
};

}  // namespace

std::unique_ptr<ImplicitScheme> make_bdf3(StageSolver& solver, ImplicitScheme::Memory& memory, double span) {
    return std::make_unique<Bdf3>(solver, memory, span);
}

}  // namespace spinodal

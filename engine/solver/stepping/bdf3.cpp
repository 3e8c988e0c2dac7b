// Variable-step BDF of order k ≤ 3, linearised once at its predictor. With τⱼ = tₙ₊₁ − tₙ₋ⱼ, the divided
// differences Dⱼ of the last states, and Φⱼ = τ₀ ⋯ τⱼ₋₁ Dⱼ, σⱼ = 1/τ₀ + ⋯ + 1/τⱼ₋₁:
//
//     predictor = uₙ + Σ Φⱼ,     uₙ₊₁ = predictor + x,     Σ σⱼ Φⱼ + σₖ x = u̇ₙ₊₁,     error ≈ x/(σₖ τₖ).
//
// Near the limit of a logarithm, f″ changes too fast for one linearisation, and x comes from Newton's method.
// The history starts as u₀ and u̇₀, which is the same time twice, and gains an order with each step.

#include <algorithm>
#include <cmath>

#include "engine/solver/stepping/method.hpp"

namespace spinodal {
namespace {

class Bdf3 : public Method {
public:
    using Method::Method;

    Failure attempt(const Buffer& state, const Step& step) override {
        const double dt = step.dt;
        const double h = 1 / sigma(order_, dt);
        std::vector<StageSolver::Term> predictor{{1, state}};
        std::vector<StageSolver::Term> lag;
        for (int j = 1; j <= order_; ++j) {
            predictor.push_back({stretch(j, dt), difference(j)});
            lag.push_back({h * sigma(j, dt) * stretch(j, dt), difference(j)});
        }
        solver_.combine({{solver_.guess(), predictor}, {solver_.lag(), lag}});
        if (!solver_.is_steep()) {
            solver_.start_correction(step.at(1), h);
            return Failure::none;
        }

        const Failure failure = solver_.solve(step.at(1), h);
        for (StageSolver::Term& term : lag) term.weight = -term.weight;
        lag.push_back({1, solver_.lag()});
        solver_.set_correction(lag);
        return failure;
    }

    ErrorEstimate estimate_error(double dt) override {
        return {1 / (sigma(order_, dt) * (dt + ages_.at(order_))), order_ + 1};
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
    }

    void exchange(const Archive& archive) override {
        archive("order", order_);
        archive("ages", ages_);
        archive("scales", scales_);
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
};

}  // namespace

std::unique_ptr<Method> make_bdf3(StageSolver& solver, Method::Memory& memory, double span) {
    return std::make_unique<Bdf3>(solver, memory, span);
}

}  // namespace spinodal

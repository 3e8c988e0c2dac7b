#include <cmath>
#include <utility>

#include "engine/solver/problem/krylov.hpp"

namespace spinodal {
namespace {

/// In the notation of Elman, Silvester and Wathen, Finite Elements and Fast Iterative Solvers (2005).
/// Lanczos's vector v is in `r_`, and z = M v in `p_`. Neither is divided by its norm γ.
class Minres : public Krylov {
public:
    using Krylov::Krylov;

    Failure solve(const LinearOperator& matrix, Buffer& x, double tolerance, int cap,
                  int& iterations) override {
        const auto precondition = [&](Buffer& z) {
            z.copy_from(r_);
            matrix.precondition(z);
            return std::sqrt(std::abs(algebra_.products(r_, z, z).ab));
        };
        double gamma = precondition(p_);
        const double target = tolerance * gamma;
        // The size of the residual, and the last two of Givens's rotations.
        double eta = gamma;
        std::array cosine{1.0, 1.0};
        std::array sine{0.0, 0.0};
        for (double ratio = 0; gamma > 0 && std::abs(eta) > target;) {
            if (iterations++ == cap) return Failure::cg_cap;
            matrix.apply(p_, t_);
            const double delta = algebra_.products(p_, t_, t_).ab / gamma / gamma;
            algebra_.combine(earlier_v_, {{1 / gamma, t_}, {-delta / gamma, r_}, {-ratio, earlier_v_}});
            std::swap(r_, earlier_v_);
            const double next_gamma = precondition(t_);
            if (!std::isfinite(next_gamma)) return Failure::blew_up;

            const double alpha0 = cosine[1] * delta - cosine[0] * sine[1] * gamma;
            const double alpha1 = std::hypot(alpha0, next_gamma);
            const double alpha2 = ratio > 0 ? sine[1] * delta + cosine[0] * cosine[1] * gamma : 0;
            const double alpha3 = sine[0] * gamma;
            cosine = {cosine[1], alpha0 / alpha1};
            sine = {sine[1], next_gamma / alpha1};
            const std::array weights{1 / gamma / alpha1, -alpha3 / alpha1, -alpha2 / alpha1};
            const double length = cosine[1] * eta;
            algebra_.combine({{earlier_w_, {{weights[0], p_}, {weights[1], earlier_w_}, {weights[2], w_}}},
                              {x,
                               {{1, x},
                                {length * weights[0], p_},
                                {length * weights[1], earlier_w_},
                                {length * weights[2], w_}}}});
            std::swap(w_, earlier_w_);
            std::swap(p_, t_);
            eta *= -sine[1];
            ratio = next_gamma / std::exchange(gamma, next_gamma);
        }
        return std::isfinite(gamma) ? Failure::none : Failure::blew_up;
    }

private:
    Buffer earlier_v_ = algebra_.make_state();
    Buffer w_ = algebra_.make_state();
    Buffer earlier_w_ = algebra_.make_state();
};

}  // namespace

std::unique_ptr<Krylov> make_minres(StateAlgebra& algebra) {
    return std::make_unique<Minres>(algebra);
}

}  // namespace spinodal

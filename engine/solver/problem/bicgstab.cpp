#include <cmath>

#include "engine/solver/problem/krylov.hpp"

namespace spinodal {

namespace {

class BiCgStab : public Krylov {
public:
    using Krylov::Krylov;
    Failure solve(const LinearOperator& matrix, Buffer& x, double tolerance, int cap,
                  int& iterations) override;

private:
    Buffer shadow_ = algebra_.make_state();
    Buffer v_ = algebra_.make_state();
};

Failure BiCgStab::solve(const LinearOperator& matrix, Buffer& x, double tolerance, int cap, int& iterations) {
    const auto multiply = [&](const Buffer& direction, Buffer& product) {
        if (matrix.apply_and_precondition) {
            matrix.apply_and_precondition(direction, product);
        } else {
            matrix.apply(direction, product);
            matrix.precondition(product);
        }
        ++iterations;
        return algebra_.products(product, r_, shadow_);
    };
    matrix.precondition(r_);
    if (matrix.weigh) matrix.weigh(r_);
    double target = -1;
    double rho = 0;  // shadow·r, or 0 to start afresh from r.
    double shadow_square = 0;
    while (iterations < cap) {
        if (rho == 0) algebra_.combine({{shadow_, {{1, r_}}}, {p_, {{1, r_}}}});
        const StateAlgebra::Products v = multiply(p_, v_);
        if (!std::isfinite(v.bb)) return Failure::blew_up;
        if (rho == 0) rho = shadow_square = v.bb;
        if (target < 0) target = std::max(tolerance * tolerance * v.bb, negligible_);
        if (v.bb <= target) return Failure::none;
        const double alpha = rho / v.ac;
        if (!std::isfinite(alpha + v.aa)) return Failure::blew_up;
        // This estimate of the next residual cancels too much to be trusted further.
        const double halfway = v.bb - 2 * alpha * v.ab + alpha * alpha * v.aa;
        if (std::abs(halfway) + 1e-6 * v.bb <= target) {
            algebra_.combine(x, {{1, x}, {alpha, p_}});
            return Failure::none;
        }

        algebra_.combine(r_, {{1, r_}, {-alpha, v_}});
        const StateAlgebra::Products t = multiply(r_, t_);
        const double omega = t.aa > 0 ? t.ab / t.aa : 0;
        const double beta = -t.ac / rho * alpha;
        rho = -omega * t.ac;
        algebra_.combine({{x, {{1, x}, {alpha, p_}, {omega, r_}}},
                          {r_, {{1, r_}, {-omega, t_}}},
                          {p_, {{1, r_}, {-omega, t_}, {beta, p_}, {-beta * omega, v_}}}});
        if (std::abs(t.bb - omega * t.ab) + 1e-6 * t.bb <= target) return Failure::none;
        // A residual at right angles to the shadow leads nowhere.
        if (rho * rho < 1e-20 * shadow_square * std::abs(t.bb - omega * t.ab)) rho = 0;
    }
    return Failure::cg_cap;
}

}  // namespace

std::unique_ptr<Krylov> make_bicgstab(StateAlgebra& algebra) {
    return std::make_unique<BiCgStab>(algebra);
}

}  // namespace spinodal

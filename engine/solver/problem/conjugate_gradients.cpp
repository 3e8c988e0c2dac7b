#include <cmath>

#include "engine/solver/problem/krylov.hpp"

namespace spinodal {
namespace {

class ConjugateGradients : public Krylov {
public:
    using Krylov::Krylov;

    Failure solve(const LinearOperator& matrix, Buffer& x, double tolerance, int cap,
                  int& iterations) override {
        double rz = precondition(matrix);
        const double target = tolerance * tolerance * std::abs(rz);
        for (p_.copy_from(t_); iterations < cap;) {
            matrix.apply(p_, t_);
            ++iterations;
            if (rz == 0) return Failure::none;
            const double alpha = rz / algebra_.products(p_, t_, t_).ab;
            if (!std::isfinite(alpha)) return Failure::blew_up;
            algebra_.combine({{x, {{1, x}, {alpha, p_}}}, {r_, {{1, r_}, {-alpha, t_}}}});
            const double before = std::exchange(rz, precondition(matrix));
            if (std::abs(rz) <= target) return Failure::none;
            algebra_.combine(p_, {{1, t_}, {rz / before, p_}});
        }
        return Failure::cg_cap;
    }

private:
    /// Leaves z = M r in the spare state, and returns r·z.
    double precondition(const LinearOperator& matrix) {
        t_.copy_from(r_);
        matrix.precondition(t_);
        return algebra_.products(r_, t_, t_).ab;
    }
};

}  // namespace

std::unique_ptr<Krylov> make_conjugate_gradients(StateAlgebra& algebra) {
    return std::make_unique<ConjugateGradients>(algebra);
}

}  // namespace spinodal

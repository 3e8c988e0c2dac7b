#include <cmath>

#include "engine/solver/problem/krylov.hpp"

namespace spinodal {
namespace {

class ConjugateGradients : public Krylov {
public:
    using Krylov::Krylov;

    Failure solve(const LinearOperator& matrix, Buffer& x, double tolerance, int cap,
                  int& iterations) override {
        const StateAlgebra::Products first = precondition(matrix);
        double rz = first.ab;
        for (p_.copy_from(t_); iterations < cap;) {
            matrix.apply(p_, t_);
            ++iterations;
            if (rz == 0) return Failure::none;
            const double alpha = rz / algebra_.products(p_, t_, t_).ab;
            if (!std::isfinite(alpha)) return Failure::blew_up;
            algebra_.combine({{x, {{1, x}, {alpha, p_}}}, {r_, {{1, r_}, {-alpha, t_}}}});
            const StateAlgebra::Products next = precondition(matrix);
            const double before = std::exchange(rz, next.ab);
            // The energy r·z hardly sees a poor conductor beside a good one, but z stands for the error in
            // both.
            if (std::max(std::abs(rz / first.ab), next.bb / first.bb) <= tolerance * tolerance)
                return Failure::none;
            algebra_.combine(p_, {{1, t_}, {rz / before, p_}});
        }
        return Failure::cg_cap;
    }

private:
    /// Leaves z = M r in the spare state, and returns the products of r and z.
    StateAlgebra::Products precondition(const LinearOperator& matrix) {
        t_.copy_from(r_);
        matrix.precondition(t_);
        return algebra_.products(r_, t_, t_);
    }
};

}  // namespace

std::unique_ptr<Krylov> make_conjugate_gradients(StateAlgebra& algebra) {
    return std::make_unique<ConjugateGradients>(algebra);
}

}  // namespace spinodal

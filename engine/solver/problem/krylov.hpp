#pragma once

#include <functional>
#include <memory>

#include "engine/solver/problem/failure.hpp"
#include "engine/solver/problem/state_algebra.hpp"

namespace spinodal {

/// A linear operator on states.
struct LinearOperator {
    std::function<void(const Buffer& x, Buffer& product)> apply;
    /// Replaces a residual by an approximate solution.
    std::function<void(Buffer& r)> precondition;
    /// Where there is a quicker way than one after the other.
    std::function<void(const Buffer& x, Buffer& product)> apply_and_precondition = {};
    /// Sets the weights of the inner product, given the first preconditioned residual. For BiCGStab alone.
    std::function<void(const Buffer& residual)> weigh = {};
};

/// An iterative solver, with its work arrays.
class Krylov {
public:
    explicit Krylov(StateAlgebra& algebra)
        : algebra_(algebra),
          negligible_(1e12 * smallest(algebra.space().pipeline().precision())),
          r_(algebra.make_state()),
          p_(algebra.make_state()),
          t_(algebra.make_state()) {}
    virtual ~Krylov() = default;

    /// Where the caller puts b.
    Buffer& right_side() { return r_; }
    /// A state that is free between solves.
    Buffer& spare() { return t_; }
    /// Adds the solution to x. Each product counts as an iteration, and there is at least one.
    virtual Failure solve(const LinearOperator& matrix, Buffer& x, double tolerance, int cap,
                          int& iterations) = 0;

protected:
    StateAlgebra& algebra_;
    double negligible_;
    Buffer r_;
    Buffer p_;
    Buffer t_;
};

/// Conjugate gradients, for a symmetric operator. It has three arrays. Where the operator is not definite,
/// the iterates are still those of Lanczos's method, and converge with some peaks.
std::unique_ptr<Krylov> make_conjugate_gradients(StateAlgebra& algebra);
/// MINRES (Paige and Saunders, SIAM J. Numer. Anal. 12, 1975), for a symmetric operator of both signs and a
/// positive preconditioner. It has six arrays.
std::unique_ptr<Krylov> make_minres(StateAlgebra& algebra);
/// Van der Vorst's BiCGStab (SIAM J. Sci. Stat. Comput. 13, 1992), for any other. It has five arrays. It is
/// preconditioned from the left, so the residual that it watches stands for the error.
std::unique_ptr<Krylov> make_bicgstab(StateAlgebra& algebra);

}  // namespace spinodal

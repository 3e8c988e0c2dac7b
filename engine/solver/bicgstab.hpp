#pragma once

#include "engine/solver/failure.hpp"
#include "engine/solver/right_hand_side.hpp"
#include "engine/solver/state_algebra.hpp"

namespace spinodal {

/// Solves J x = b for a right-hand side's Jacobian, which is not symmetric, by van der Vorst's BiCGStab (SIAM
/// J. Sci. Stat. Comput. 13, 1992). It is preconditioned from the left, so the residual that it watches
/// stands for the error.
class BiCgStab {
public:
    BiCgStab(const Space& space, StateAlgebra& algebra, RightHandSide& rhs);

    /// Where the caller puts b.
    Buffer& right_side() { return r_; }
    /// A state that is free between solves.
    Buffer& spare() { return t_; }

    /// Adds the solution to x. Each product with J counts as an iteration.
    Failure solve(Buffer& x, double tolerance, int cap, int& iterations);

private:
    StateAlgebra& algebra_;
    RightHandSide& rhs_;
    double negligible_;
    Buffer r_;
    Buffer shadow_;
    Buffer p_;
    Buffer v_;
    Buffer t_;
};

}  // namespace spinodal

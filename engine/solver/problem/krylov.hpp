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

/// An iterative solver, with its work arrays. Its scalars stay on the device (kernels/solver/krylov), and the
/// host only looks at them now and then.
class Krylov {
public:
    virtual ~Krylov() = default;

    /// Where the caller puts b.
    Buffer& right_side() { return r_; }
    /// A state that is free between solves.
    Buffer& spare() { return t_; }
    /// Adds the solution to x. Each product counts as an iteration, up to the one that has converged.
    Failure solve(const LinearOperator& matrix, Buffer& x, double tolerance, int cap, int& iterations);

protected:
    /// `path` is that of the method's kernels.
    Krylov(StateAlgebra& algebra, const std::string& path);

    /// These enqueue what comes before the iterations, and the one with that number.
    virtual void begin(const LinearOperator& matrix) = 0;
    virtual void iterate(const LinearOperator& matrix, Buffer& x, int number) = 0;

    Kernel kernel(const std::string& name) const {
        return algebra_.space().pipeline().kernel(program_, name);
    }
    /// Enqueues a kernel that takes those inner products, and updates the scalars and those vectors.
    template <typename... Vectors>
    void update(Kernel& kernel, Reduction::Groups products, const Vectors&... vectors) {
        kernel
            .bind(products.totals, products.count, scalars_, turn_++, tolerance_, std::uint64_t{r_.size()},
                  vectors...)
            .run_groups(groups_, items_);
    }

    StateAlgebra& algebra_;
    Buffer r_;
    Buffer p_;
    Buffer t_;

private:
    std::size_t items_;
    std::size_t groups_;
    Program program_;
    Buffer scalars_;
    /// Of the present solve.
    double tolerance_ = 0;
    int turn_ = 0;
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

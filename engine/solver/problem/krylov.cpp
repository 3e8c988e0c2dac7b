#include "engine/solver/problem/krylov.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {
namespace {

/// The numbers in the Scalars of kernels/solver/krylov/update.cl.
constexpr std::size_t scalar_count = 16;

/// The iterations that can be enqueued with little risk that some are wasted: under half of those that the
/// mean rate so far calls for. The result of a solve does not depend on this.
int iterations_ahead(int done, double tolerance, double excess) {
    const double to_go = std::log(excess);
    const double gained = -2 * std::log(tolerance) - to_go;
    const double likely = gained > 0 && std::isfinite(gained) ? done * to_go / gained : done;
    return static_cast<int>(std::clamp(0.4 * likely, 1.0, std::min(2.0 * done, 32.0)));
}

}  // namespace

Krylov::Krylov(StateAlgebra& algebra, const std::string& path)
    : algebra_(algebra),
      r_(algebra.make_state()),
      p_(algebra.make_state()),
      t_(algebra.make_state()),
      items_(Reduction::group_size(algebra.space().pipeline().context().device())),
      groups_(items_ > 1 ? std::min<std::size_t>(r_.size() / items_ + 1, 2048)
                         : std::min<std::size_t>(r_.size() / 8192 + 1, 128)),
      program_(algebra.space().pipeline().context().build(
          program_text(path, precision_macros(r_.precision()) + macros({{"GROUP", items_}})))),
      scalars_(algebra.space().pipeline().make_buffer(2 * scalar_count)) {}

Failure Krylov::solve(const LinearOperator& matrix, Buffer& x, double tolerance, int cap, int& iterations) {
    tolerance_ = tolerance;
    turn_ = 0;
    begin(matrix);
    for (int done = 0, ahead = 1; done < cap;) {
        for (const int end = done + std::min(ahead, cap - done); done < end; ++done) iterate(matrix, x, done);
        const std::vector<double> scalars = scalars_.read((turn_ - 1) % 2 * scalar_count, 3);
        iterations = static_cast<int>(scalars[1]);
        if (scalars[0] >= 0) return static_cast<Failure>(scalars[0]);
        ahead = iterations_ahead(done, tolerance, scalars[2]);
    }
    return Failure::cg_cap;
}

namespace {

class ConjugateGradients : public Krylov {
public:
    explicit ConjugateGradients(StateAlgebra& algebra)
        : Krylov(algebra, "kernels/solver/krylov/conjugate_gradients.cl") {}

private:
    void begin(const LinearOperator& matrix) override {
        t_.copy_from(r_);
        find_direction(matrix);
    }

    void iterate(const LinearOperator& matrix, Buffer& x, int /*number*/) override {
        matrix.apply(p_, t_);
        update(descend_, algebra_.start_products(p_, t_, t_), x, r_, p_, t_);
        find_direction(matrix);
    }

    void find_direction(const LinearOperator& matrix) {
        matrix.precondition(t_);
        update(new_direction_, algebra_.start_products(r_, t_, t_), p_, t_);
    }

    Kernel new_direction_ = kernel("new_direction");
    Kernel descend_ = kernel("descend");
};

/// Lanczos's vector v is in `r_`, and z = M v in `p_`.
class Minres : public Krylov {
public:
    explicit Minres(StateAlgebra& algebra) : Krylov(algebra, "kernels/solver/krylov/minres.cl") {}

private:
    void begin(const LinearOperator& matrix) override {
        p_.copy_from(r_);
        matrix.precondition(p_);
        update(begin_, algebra_.start_products(r_, p_, p_));
    }

    void iterate(const LinearOperator& matrix, Buffer& x, int /*number*/) override {
        matrix.apply(p_, t_);
        update(lanczos_, algebra_.start_products(p_, t_, t_), r_, earlier_v_, t_);
        std::swap(r_, earlier_v_);
        matrix.precondition(t_);
        update(descend_, algebra_.start_products(r_, t_, t_), x, p_, w_, earlier_w_);
        std::swap(w_, earlier_w_);
        std::swap(p_, t_);
    }

    Buffer earlier_v_ = algebra_.make_state();
    Buffer w_ = algebra_.make_state();
    Buffer earlier_w_ = algebra_.make_state();
    Kernel begin_ = kernel("begin");
    Kernel lanczos_ = kernel("lanczos");
    Kernel descend_ = kernel("rotate_and_descend");
};

/// Each half of one of van der Vorst's iterations counts as one here.
class BiCgStab : public Krylov {
public:
    explicit BiCgStab(StateAlgebra& algebra) : Krylov(algebra, "kernels/solver/krylov/bicgstab.cl") {}

private:
    void begin(const LinearOperator& matrix) override {
        matrix.precondition(r_);
        if (matrix.weigh) matrix.weigh(r_);
        algebra_.combine({{shadow_, {{1, r_}}}, {p_, {{1, r_}}}});
    }

    void iterate(const LinearOperator& matrix, Buffer& x, int number) override {
        if (number % 2 == 0) return update(first_half_, multiply(matrix, p_, v_), x, r_, p_, v_);
        update(second_half_, multiply(matrix, r_, t_), x, r_, p_, v_, t_, shadow_);
    }

    Reduction::Groups multiply(const LinearOperator& matrix, const Buffer& direction, Buffer& product) {
        if (matrix.apply_and_precondition) {
            matrix.apply_and_precondition(direction, product);
        } else {
            matrix.apply(direction, product);
            matrix.precondition(product);
        }
        return algebra_.start_products(product, r_, shadow_);
    }

    Buffer shadow_ = algebra_.make_state();
    Buffer v_ = algebra_.make_state();
    Kernel first_half_ = kernel("first_half");
    Kernel second_half_ = kernel("second_half");
};

}  // namespace

std::unique_ptr<Krylov> make_conjugate_gradients(StateAlgebra& algebra) {
    return std::make_unique<ConjugateGradients>(algebra);
}

std::unique_ptr<Krylov> make_minres(StateAlgebra& algebra) {
    return std::make_unique<Minres>(algebra);
}

std::unique_ptr<Krylov> make_bicgstab(StateAlgebra& algebra) {
    return std::make_unique<BiCgStab>(algebra);
}

}  // namespace spinodal

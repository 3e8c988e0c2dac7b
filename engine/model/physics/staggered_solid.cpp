// A solid on the staggered grid (Schneider, Ospald and Kabel, Int. J. Numer. Methods Eng. 105, 2016), whose
// stress does not ring at a sharp edge. A cell keeps the displacements across its upper faces, its own normal
// stresses, and the shear stresses at its upper corners. The cells round a corner are sheared in series.
//
// The edge of a mask is free. A cell with a face on it has no stress across that face, and a corner on it no
// shear.

#include <cmath>

#include "engine/compiler/lowering/finite_volumes.hpp"
#include "engine/compiler/lowering/layers.hpp"
#include "engine/model/physics/elasticity.hpp"
#include "engine/model/physics/staggered_grid.hpp"

namespace spinodal {
namespace {

class StaggeredSolid {
public:
    explicit StaggeredSolid(const Solid& solid)
        : solid_(solid),
          graph_(graph_of(solid.stiffness.c11)),
          axes_(graph_.grid().axes),
          zero_(each_component([&](int) { return graph_.constant(0); })),
          difference_(solid.stiffness.c11 - solid.stiffness.c12) {
        Expression free_axes = graph_.constant(0);
        for (int i = 0; i < 3; ++i) {
            const bool may_be_free = i < axes_ && graph_.is_masked();
            bears_.at(i) = may_be_free ? (1 - meets(graph_, Wall::mask, 2 * i)) *
                                             (1 - meets(graph_, Wall::mask, 2 * i + 1))
                                       : graph_.constant(1);
            free_axes = free_axes + (1 - bears_.at(i));
        }
        yielding_ = (solid.stiffness.c12 / (difference_ + free_axes * solid.stiffness.c12)).with(Op::finite);
    }

    Deformation solve() {
        const Tensor waves = minus(strain_of(displacement()), eigenstrain());
        Deformation found{.strain = {},
                          .mean_strain = mean_strain(stress_of(waves), solid_.load),
                          .shear_variance = graph_.constant(0)};
        const Tensor elastic = each_component([&](int n) { return waves.at(n) + found.mean_strain.at(n); });
        const Tensor stress = stress_of(elastic);
        for (int n = 0; n < 3; ++n)
            found.strain.at(n) = solid_.eigenstrain.at(n) + bears_.at(n) * elastic.at(n) -
                                 (1 - bears_.at(n)) * yielding_ * borne_trace(elastic);
        const Vector unmet = force(stress);
        found.unmet_force = unmet[0].with(Op::abs) + unmet[1].with(Op::abs) + unmet[2].with(Op::abs);
        const Expression compliance = (0.5 / solid_.stiffness.c44).with(Op::finite);
        for (int n = 3; n < 6; ++n) {
            const auto to_cells = [&](Expression a) {
                return across(n, a, [&](Expression b, int axis) { return 0.5 * (b + grid_.below(b, axis)); });
            };
            const Expression shear = to_cells(stress.at(n));
            found.strain.at(n) = solid_.eigenstrain.at(n) + compliance * shear;
            found.shear_variance =
                found.shear_variance +
                compliance * compliance * (to_cells(stress.at(n) * stress.at(n)) - shear * shear);
        }
        return found;
    }

private:
    static Tensor minus(const Tensor& a, const Tensor& b) {
        return each_component([&](int n) { return a.at(n) - b.at(n); });
    }
    Expression mean(Expression a) const { return graph_.make(Operator::mean, a); }

    /// Applies something along each axis of a shear that the grid has.
    Expression across(int n, Expression a,
                      const std::function<Expression(Expression, int axis)>& along) const {
        for (const int axis : tensor_axes.at(n)) a = axis < axes_ ? along(a, axis) : a;
        return a;
    }
    Expression on_open_face(Expression a, int axis) const {
        return axis < axes_ ? grid_.open(axis, 1) * a : a;
    }

    /// Twice C₄₄ at the corners.
    Expression shear_modulus(int n) const {
        return across(n, 2 * solid_.stiffness.c44, [&](Expression a, int axis) {
            return on_open_face(graph_.depends(a, on_cell) ? in_series(a, grid_.above(a, axis)) : a, axis);
        });
    }

    Tensor eigenstrain() const {
        return each_component([&](int n) {
            return n < 3 ? solid_.eigenstrain.at(n)
                         : across(n, solid_.eigenstrain.at(n),
                                  std::bind_front(&StaggeredGrid::on_face, &grid_));
        });
    }

    Tensor strain_of(const Vector& u) const {
        const auto slope = [&](int i, int j) { return j < axes_ ? grid_.rise(u.at(i), j) : zero_[0]; };
        return each_component([&](int n) {
            const auto [i, j] = tensor_axes.at(n);
            if (i != j) return 0.5 * (slope(i, j) + slope(j, i));
            const Expression w = on_open_face(u.at(i), i);
            return i < axes_ ? (w - grid_.below(w, i)) / graph_.spacing(i) : zero_[0];
        });
    }

    Expression borne_trace(const Tensor& strain) const {
        return bears_[0] * strain[0] + bears_[1] * strain[1] + bears_[2] * strain[2];
    }

    Tensor stress_of(const Tensor& strain) const {
        return each_component([&](int n) {
            return n < 3 ? bears_.at(n) * difference_ * (strain.at(n) + yielding_ * borne_trace(strain))
                         : shear_modulus(n) * strain.at(n);
        });
    }

    /// The uniform strain that brings the mean of that stress to the load.
    Tensor mean_strain(const Tensor& stress, const Tensor& load) const {
        if (solid_.is_clamped) return load;
        const auto is_still = [&](int axis) { return solid_.is_plane && axis == 2; };
        const auto modulus = [&](int i, int j) {
            if (is_still(i % 3) || is_still(j % 3)) return graph_.constant(i % 3 == j % 3 ? 1 : 0);
            return mean(bears_.at(i % 3) * bears_.at(j % 3) * difference_ *
                        ((i % 3 == j % 3 ? 1 : 0) + yielding_));
        };
        const auto cofactor = [&](int i, int j) {
            return modulus(i + 1, j + 1) * modulus(i + 2, j + 2) -
                   modulus(i + 1, j + 2) * modulus(i + 2, j + 1);
        };
        const auto lack = [&](int n) { return is_still(n) ? zero_[0] : load.at(n) - mean(stress.at(n)); };
        const Expression determinant =
            modulus(0, 0) * cofactor(0, 0) + modulus(0, 1) * cofactor(0, 1) + modulus(0, 2) * cofactor(0, 2);
        return each_component([&](int n) {
            const auto [i, j] = tensor_axes.at(n);
            if (i == j)
                return ((cofactor(i, 0) * lack(0) + cofactor(i, 1) * lack(1) + cofactor(i, 2) * lack(2)) /
                        determinant)
                    .with(Op::finite);
            if (is_still(j) || graph_.grid().wall.at(i) || graph_.grid().wall.at(j)) return zero_[0];
            return (lack(n) / mean(shear_modulus(n))).with(Op::finite);
        });
    }

    Tensor loaded(const Tensor& stress, const Tensor& load) const {
        const Tensor added = stress_of(mean_strain(stress, load));
        return each_component([&](int n) { return stress.at(n) + added.at(n); });
    }

    /// ∇·σ
    Vector force(const Tensor& stress) const {
        Vector sum{zero_[0], zero_[0], zero_[0]};
        const auto add = [&](int i, int j, Expression shear) {
            if (j < axes_) sum.at(i) = sum.at(i) + (shear - grid_.below(shear, j)) / graph_.spacing(j);
        };
        for (int n = 0; n < 6; ++n) {
            const auto [i, j] = tensor_axes.at(n);
            if (i == j && i < axes_) sum.at(i) = sum.at(i) + grid_.rise(stress.at(n), i);
            if (i == j) continue;
            add(i, j, stress.at(n));
            add(j, i, stress.at(n));
        }
        return sum;
    }

    /// A loose piece that swells evenly has no force but round-off, which nothing could balance. So one more
    /// unknown stands for the stress before the solid relaxes, and the tolerance is a share of that too.
    Vector displacement() {
        const Tensor unrelaxed = stress_of(minus(zero_, eigenstrain()));
        const Vector drive = force(loaded(unrelaxed, solid_.load));
        LinearProblem problem{"elasticity.c11"};
        const auto declare = [&](const std::string& name) {
            const Expression trial =
                graph_.declare({Symbol::Kind::trial, name, static_cast<int>(problem.trials.size())});
            problem.trials.push_back(trial.number);
            return trial;
        };
        Vector u{zero_[0], zero_[0], zero_[0]};
        std::vector<int> moving;
        for (int i = 0; i < 3; ++i) {
            if (i < axes_ || !drive.at(i).equals(0)) u.at(moving.emplace_back(i)) = declare({'u', "xyz"[i]});
        }
        const Vector response = force(loaded(stress_of(strain_of(u)), zero_));
        std::vector<Expression> right;
        std::vector<Expression> products;
        std::vector<MultigridBlock> blocks;
        for (const int i : moving) {
            Vector alone{zero_[0], zero_[0], zero_[0]};
            alone.at(i) = u.at(i);
            right.push_back(drive.at(i));
            products.push_back(-response.at(i));
            blocks.push_back({force(stress_of(strain_of(alone))).at(i)});
        }
        // No usual eigenstrain cancels in this sum.
        Expression scale = zero_[0];
        for (int n = 0; n < 6; ++n) scale = scale + std::sqrt(n + 1) / 4 * unrelaxed.at(n);
        if (!scale.equals(0)) {
            right.push_back(scale);
            products.push_back(graph_.make(Operator::largest, solid_.stiffness.c11) * declare("scale"));
            blocks.push_back({products.back()});
        }
        graph_.problems.push_back(problem);
        const std::vector<Expression> solved = graph_.solve_by_multigrid(right, products, blocks);
        for (std::size_t n = 0; n < moving.size(); ++n) u.at(moving[n]) = solved[n];
        return u;
    }

    const Solid& solid_;
    OperatorGraph& graph_;
    int axes_;
    StaggeredGrid grid_{graph_, {}};
    Tensor zero_;
    Expression difference_;  ///< C₁₁ − C₁₂
    Vector bears_;           ///< 0 along an axis where the cell has a free face, and else 1.
    Expression yielding_;    ///< What a free axis shrinks by, for each unit of strain along the others.
};

}  // namespace

Deformation staggered_deformation(const Solid& solid) {
    return StaggeredSolid(solid).solve();
}

}  // namespace spinodal

// A fluid for stencils, on the staggered grid of Harlow and Welch (Phys. Fluids 8, 1965). A cell keeps the
// pressure, the velocity across each of its upper faces, and the shear at its upper corners. No cell gains or
// loses any fluid. The viscous stress is of second order.

#include "engine/compiler/lowering/differences.hpp"
#include "engine/model/physics/constraint.hpp"
#include "engine/model/physics/fluid.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

class StaggeredFluid : public Fluid {
public:
    using Fluid::Fluid;

    Vector velocity(const Vector& unknowns) const override {
        return each([&](int i) { return graph_.make(Operator::from_faces, unknowns.at(i), i); });
    }
    Vector unknowns(const Vector& vector) const override {
        return each([&](int i) { return graph_.make(Operator::to_faces, vector.at(i), i); });
    }

    Vector advection(const Vector& unknowns) const override {
        const Vector v = velocity(unknowns);
        return each([&](int i) { return -divergence(each([&](int j) { return v.at(i) * v.at(j); })); });
    }

    Vector viscous_force(const Vector& unknowns) const override {
        const Vector w = each([&](int i) { return open(i, 1) * unknowns.at(i); });
        return each([&](int i) {
            const Expression normal = 2 * viscosity_ * (w.at(i) - below(w.at(i), i)) / graph_.spacing(i);
            Expression sum = rise(normal, i);
            for (int j = 0; j < axes_; ++j) {
                if (i == j) continue;
                const Expression stress = shear(w, std::min(i, j), std::max(i, j));
                sum = sum + (stress - below(stress, j) - friction(i, j) * w.at(i)) / graph_.spacing(j);
            }
            return open(i, 1) * sum;
        });
    }

    Vector projected(const Vector& w) const override {
        const Expression trial = graph_.declare({Kind::trial, "p"});
        graph_.problems.push_back({.key = graph_.is_masked() ? "grid.mask" : "flow.density",
                                   .trials = {trial.number},
                                   .floats = true});
        const Expression pressure = graph_.solve({divergence(velocity(w))},
                                                 {divergence(each([&](int i) { return slope(trial, i); }))},
                                                 {(-1 / k2()).with(Op::finite)})[0];
        return each([&](int i) { return open(i, 1) * w.at(i) - slope_on_faces(pressure, i); });
    }

    /// The pressure is an unknown too, over √η so that the preconditioner can take it as it is.
    Vector stokes_flow(const Vector& force) const override {
        LinearProblem& problem = graph_.problems.emplace_back(LinearProblem{"flow.viscosity", {}});
        const auto declare = [&](int i) {
            const Expression trial =
                graph_.declare({Kind::trial, i < axes_ ? std::string{'v', "xyz"[i]} : "p", i});
            problem.trials.push_back(trial.number);
            return trial;
        };
        const Vector x = each(declare);
        const Expression scale = viscosity_.with(Op::sqrt);
        const Expression pressure = scale * declare(axes_);
        const Vector viscous = viscous_force(x);
        const Expression typical = graph_.make(Operator::typical, viscosity_);
        std::vector<Expression> right(force.begin(), force.begin() + axes_);
        std::vector<Expression> products;
        // Without any wall, the fluid as a whole stands still, and a uniform force does nothing.
        const bool floats = graph_.walls() == 0;
        std::vector<Expression> inverse(
            axes_, (1 / (typical * (floats ? k2() : with_mean_as_wave(k2())))).with(Op::finite));
        for (int i = 0; i < axes_; ++i) {
            if (floats) right[i] = right[i] - graph_.make(Operator::mean, right[i]);
            const Expression unused =
                (1 - open(i, 1)) * x.at(i) * (typical / (graph_.spacing(i) * graph_.spacing(i)));
            products.push_back(slope_on_faces(pressure, i) - viscous.at(i) + unused);
        }
        right.push_back(graph_.constant(0));
        products.push_back(-scale * divergence(velocity(x)));
        inverse.push_back(graph_.constant(2));
        const std::vector<Expression> solved = graph_.solve(right, products, inverse);
        return each([&](int i) { return solved[i]; });
    }

private:
    Expression k2() const { return stencil_symbol(graph_.find(Kind::wavenumber_squared)); }
    Expression open(int axis, int side) const { return graph_.open(2 * axis + side); }
    /// The next cell's value, or this one's where there is none; and the value below, or 0.
    Expression above(Expression a, int axis) const {
        return graph_.make(Operator::neighbour, a, 2 * axis + 1);
    }
    Expression below(Expression a, int axis) const {
        return open(axis, 0) * graph_.make(Operator::neighbour, a, 2 * axis);
    }
    Expression rise(Expression a, int axis) const { return (above(a, axis) - a) / graph_.spacing(axis); }
    Expression slope(Expression a, int axis) const { return graph_.make(Operator::gradient, a, axis); }
    Expression slope_on_faces(Expression a, int axis) const {
        return graph_.make(Operator::to_faces, slope(a, axis), axis);
    }
    Expression on_face(Expression a, int axis) const { return 0.5 * (a + above(a, axis)); }

    /// 1 where the corner between the upper face along i and that side along j has fluid all round.
    Expression is_inner(int i, int j, int side) const {
        return open(i, 1) * open(j, side) * above(open(j, side), i);
    }

    Expression shear(const Vector& w, int i, int j) const {
        return is_inner(i, j, 1) * on_face(on_face(viscosity_, i), j) * (rise(w.at(i), j) + rise(w.at(j), i));
    }

    /// The shear at the corners that touch a wall, for each unit of velocity. A slippery wall has a slip
    /// length of a thousand boxes, so that any force has a flow.
    Expression friction(int i, int j) const {
        const double slip_length = slips_ ? 1000 * static_cast<double>(graph_.grid().size.at(j)) : 0;
        Expression sum = graph_.constant(0);
        for (const int side : {0, 1})
            sum = sum + (1 - is_inner(i, j, side)) / (slip_length + on_face(graph_.reach(2 * j + side), i));
        return on_face(viscosity_, i) * sum / graph_.spacing(j);
    }
};

}  // namespace

std::unique_ptr<Fluid> make_staggered_fluid(Expression viscosity, bool slips) {
    return std::make_unique<StaggeredFluid>(viscosity, slips);
}

}  // namespace spinodal

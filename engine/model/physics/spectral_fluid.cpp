// A fluid on the whole box. Between walls, the component that would cross them is a series of sines, and the
// others are cosines. In those series the projection onto flows without divergence is exact, mode by mode,
// and so is Stokes flow with one viscosity between slippery walls. Any other Stokes flow is found by
// conjugate gradients among the flows without divergence.

#include "engine/model/physics/constraint.hpp"
#include "engine/model/physics/fluid.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

class SpectralFluid : public Fluid {
public:
    using Fluid::Fluid;

    Vector velocity(const Vector& unknowns) const override { return unknowns; }
    Vector unknowns(const Vector& vector) const override { return vector; }

    /// As v × (∇ × v), which does no work even where it aliases. The rest is a gradient.
    Vector advection(const Vector& v) const override {
        return each([&](int i) {
            Expression sum = graph_.constant(0);
            for (int j = 0; j < axes_; ++j) {
                if (i != j)
                    sum = sum + (i < j ? 1 : -1) * (v.at(j) * vorticity(v, std::min(i, j), std::max(i, j)));
            }
            return sum;
        });
    }

    Vector viscous_force(const Vector& v) const override {
        // With one viscosity, the transposed part is the gradient of the divergence.
        const bool is_uniform = !graph_.depends(viscosity_, on_cell);
        return each([&](int i) {
            Expression sum = graph_.constant(0);
            for (int j = 0; j < axes_; ++j) {
                const Expression stress =
                    viscosity_ * (is_uniform ? slope(v, i, j) : slope(v, i, j) + slope(v, j, i));
                sum =
                    sum + (is_fixed(i, j) ? graph_.make(Operator::open_divergence, stress, j + 4 * both_ends)
                                          : graph_.make(Operator::divergence, stress, j));
            }
            return sum;
        });
    }

    Vector projected(const Vector& w) const override {
        const Expression kept = without_nyquist(graph_);
        const Expression pressure =
            graph_.make(Operator::filter, divergence(w), 0, (kept / k2()).with(Op::finite));
        return each(
            [&](int i) { return filter(w.at(i), i, kept) + graph_.make(Operator::gradient, pressure, i); });
    }

    Vector stokes_flow(const Vector& force) const override {
        const Vector drive = projected(force);
        const bool sticks = !slips_ && graph_.walls() != 0;
        const Expression green = (1 / (sticks ? with_mean_as_wave(k2()) : k2())).with(Op::finite);
        if (!sticks && !graph_.depends(viscosity_, on_cell))
            return each([&](int i) { return filter(drive.at(i), i, green) / viscosity_; });

        LinearProblem& problem = graph_.problems.emplace_back(LinearProblem{"flow.viscosity", {}});
        const Vector x = each([&](int i) {
            const Expression trial =
                graph_.declare({.kind = Kind::trial, .name = {'v', "xyz"[i]}, .index = i, .odd = series(i)});
            problem.trials.push_back(trial.number);
            return trial;
        });
        const Vector free = projected(x);
        const Vector drag = projected(viscous_force(free));
        // The first term sees only round-off, and keeps the operator definite for that too.
        const Expression typical = graph_.make(Operator::typical, viscosity_);
        const Vector products =
            each([&](int i) { return typical * filter(x.at(i) - free.at(i), i, k2()) - drag.at(i); });
        const Vector inverse = each([&](int i) { return filter(x.at(i), i, green); });
        const auto listed = [&](const Vector& vector) {
            return std::vector(vector.begin(), vector.begin() + axes_);
        };
        const std::vector<Expression> solved = graph_.solve(listed(drive), listed(products), listed(inverse));
        return each([&](int i) { return solved[i]; });
    }

private:
    Expression k2() const { return graph_.find(Kind::wavenumber_squared); }
    unsigned series(int component) const { return graph_.walls() & 1U << component; }
    Expression filter(Expression a, int component, Expression multiplier) const {
        return graph_.make(Operator::filter, a, static_cast<int>(series(component)), multiplier);
    }

    /// Whether that component is 0 on the walls of that axis.
    bool is_fixed(int component, int axis) const {
        return graph_.grid().wall.at(axis) && (component == axis || !slips_);
    }
    Expression slope(const Vector& v, int component, int axis) const {
        return is_fixed(component, axis)
                   ? graph_.make(Operator::fixed_gradient, v.at(component), axis + 4 * both_ends)
                   : graph_.make(Operator::gradient, v.at(component), axis);
    }
    Expression vorticity(const Vector& v, int i, int j) const { return slope(v, j, i) - slope(v, i, j); }
};

}  // namespace

std::unique_ptr<Fluid> make_spectral_fluid(Expression viscosity, bool slips) {
    return std::make_unique<SpectralFluid>(viscosity, slips);
}

}  // namespace spinodal

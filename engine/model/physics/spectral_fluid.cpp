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

    Vector damping(const Vector& change) const override {
        const Vector force = viscous_force(change);
        return each([&](int i) { return force.at(i) / density_; });
    }

    Vector projected(const Vector& w) const override {
        const Expression potential = potential_of(w);
        return each([&](int i) {
            return filter(w.at(i), i, without_nyquist(graph_)) -
                   graph_.make(Operator::gradient, potential, i);
        });
    }

    Balance stokes_flow(const Vector& force) const override {
        const Vector v = stokes_velocity(force);
        const Vector viscous = viscous_force(v);
        return {v, potential_of(each([&](int i) { return force.at(i) + viscous.at(i); }))};
    }

    Balance acceleration(const Vector& v, const Vector& force,
                         const std::function<Expression(Expression)>& /*rate_of*/) const override {
        const Vector carried = advection(v);
        const Vector viscous = viscous_force(v);
        const Vector all =
            each([&](int i) { return carried.at(i) + (force.at(i) + viscous.at(i)) / density_; });
        return {with_damped(projected(all), divergence(v)),
                density_ * (potential_of(all) - 0.5 * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]))};
    }

private:
    /// The potential of its part that is a gradient.
    Expression potential_of(const Vector& w) const {
        return -graph_.make(Operator::filter, divergence(w), 0,
                            (without_nyquist(graph_) / k2()).with(Op::finite));
    }

    /// −v·∇v as v × (∇ × v), which does no work even where it aliases. The rest is the gradient of −v²/2.
    Vector advection(const Vector& v) const {
        return each([&](int i) {
            Expression sum = graph_.constant(0);
            for (int j = 0; j < axes_; ++j) {
                if (i != j)
                    sum = sum + (i < j ? 1 : -1) * (v.at(j) * vorticity(v, std::min(i, j), std::max(i, j)));
            }
            return sum;
        });
    }

    /// With the drag.
    Vector viscous_force(const Vector& v) const {
        // With one viscosity, the transposed part is the gradient of the divergence.
        const bool is_uniform = !graph_.depends(viscosity_, on_cell);
        return each([&](int i) {
            Expression sum = -(drag_ * v.at(i));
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

    Vector stokes_velocity(const Vector& force) const {
        const Vector drive = projected(force);
        const bool sticks = !slips() && graph_.walls() != 0;
        const Expression typical = graph_.make(Operator::typical, viscosity_);
        const Expression screening = graph_.make(Operator::typical, drag_) / typical;
        const Expression green =
            (1 / ((sticks ? with_mean_as_wave(k2()) : k2()) + screening)).with(Op::finite);
        if (!sticks && !graph_.depends(viscosity_ + drag_, on_cell))
            return each([&](int i) { return filter(drive.at(i), i, green) / viscosity_; });

        LinearProblem& problem = graph_.problems.emplace_back(LinearProblem{"flow.viscosity", {}});
        const Vector x = each([&](int i) {
            const Expression trial =
                graph_.declare({.kind = Kind::trial, .name = {'v', "xyz"[i]}, .index = i, .odd = series(i)});
            problem.trials.push_back(trial.number);
            return trial;
        });
        const Vector free = projected(x);
        const Vector brake = projected(viscous_force(free));
        // The first term sees only round-off, and keeps the operator definite for that too.
        const Vector products =
            each([&](int i) { return typical * filter(x.at(i) - free.at(i), i, k2()) - brake.at(i); });
        const Vector inverse = each([&](int i) { return filter(x.at(i), i, green); });
        const auto listed = [&](const Vector& vector) {
            return std::vector(vector.begin(), vector.begin() + axes_);
        };
        const std::vector<Expression> solved = graph_.solve(listed(drive), listed(products), listed(inverse));
        return each([&](int i) { return solved[i]; });
    }

    /// Its walls are all alike.
    bool slips() const { return std::ranges::count(walls_, FluidWall::Kind::slips, &FluidWall::kind) > 0; }
    Expression k2() const { return graph_.find(Kind::wavenumber_squared); }
    unsigned series(int component) const { return graph_.walls() & 1U << component; }
    Expression filter(Expression a, int component, Expression multiplier) const {
        return graph_.make(Operator::filter, a, static_cast<int>(series(component)), multiplier);
    }

    /// Whether that component is 0 on the walls of that axis.
    bool is_fixed(int component, int axis) const {
        return graph_.grid().wall.at(axis) && (component == axis || !slips());
    }
    Expression slope(const Vector& v, int component, int axis) const {
        return is_fixed(component, axis)
                   ? graph_.make(Operator::fixed_gradient, v.at(component), axis + 4 * both_ends)
                   : graph_.make(Operator::gradient, v.at(component), axis);
    }
    Expression vorticity(const Vector& v, int i, int j) const { return slope(v, j, i) - slope(v, i, j); }
};

}  // namespace

std::unique_ptr<Fluid> make_spectral_fluid(const FluidProperties& properties) {
    return std::make_unique<SpectralFluid>(properties);
}

}  // namespace spinodal

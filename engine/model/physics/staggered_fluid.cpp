// A fluid for stencils. No cell gains or loses any of it. The viscous stress is of second order.
//
// A cell beside an open wall has neither pressure nor normal stress, and what enters it leaves through that
// wall.

#include "engine/compiler/lowering/differences.hpp"
#include "engine/model/physics/staggered_grid.hpp"

namespace spinodal {
namespace {

using Kind = Symbol::Kind;

class StaggeredFluid : public Fluid {
public:
    using Fluid::Fluid;

    Vector velocity(const Vector& unknowns) const override {
        return each([&](int i) {
            const auto on_wall = [&](int side) {
                return graph_.make(Operator::at_edge, crossing(unknowns, side), side);
            };
            return graph_.make(Operator::from_faces, unknowns.at(i), i) + on_wall(2 * i) + on_wall(2 * i + 1);
        });
    }
    Vector unknowns(const Vector& vector) const override {
        return each([&](int i) { return graph_.make(Operator::to_faces, vector.at(i), i); });
    }

    Expression crossing(const Vector& unknowns, int side) const override {
        const Expression is_open = grid_.meets_kind(FluidWall::Kind::open, side);
        if (is_open.equals(0)) return grid_.through_wall(side);
        const Expression surplus = (swelling(unknowns) + through_walls()) / grid_.open_faces();
        return grid_.through_wall(side) + is_open.with(Op::when, -outwards(side) * graph_.spacing(side / 2) *
                                                                     surplus / graph_.radial_ratio(side));
    }

    Vector damping(const Vector& change) const override {
        const Vector force = viscous_force(change, false);
        return each([&](int i) { return force.at(i) / grid_.on_face(density_, i); });
    }

    Vector projected(const Vector& w) const override { return balanced(w, through_walls()).unknowns; }

    Balance acceleration(const Vector& kept, const Vector& force,
                         const std::function<Expression(Expression)>& rate_of) const override {
        const Vector carried = unknowns(advection(kept));
        const Vector pushed = unknowns(force);
        const Vector viscous = viscous_force(kept, true);
        const Balance free =
            balanced(each([&](int i) {
                         return carried.at(i) + (pushed.at(i) + viscous.at(i)) / grid_.on_face(density_, i);
                     }),
                     rate_of(through_walls()));
        return {with_damped(free.unknowns, has_pressure() * (swelling(kept) + through_walls())),
                free.pressure};
    }

    Balance stokes_flow(const Vector& force) const override {
        const bool is_exact_in_k = graph_.walls() == 0 && !graph_.depends(viscosity_ + drag_, on_cell);
        const Expression permeability = is_exact_in_k ? Expression() : local_permeability();
        LinearProblem problem{.key = "flow.viscosity", .matrix = LinearProblem::Matrix::indefinite};
        std::vector<Expression> trials;
        for (int i = 0; i <= axes_; ++i) {
            trials.push_back(graph_.declare({Kind::trial, i < axes_ ? std::string{'v', "xyz"[i]} : "p", i}));
            problem.trials.push_back(trials.back().number);
        }
        graph_.problems.push_back(problem);
        const Vector x = each([&](int i) { return trials[i]; });
        const Expression pressure = has_pressure() * trials.back();

        const Vector pushed = unknowns(force);
        const Vector from_walls = viscous_force(each([&](int) { return graph_.constant(0); }), true);
        const Vector viscous = viscous_force(x, false);
        // It gives a uniform force something to work against, whose answer is dropped in the end.
        const Expression tether = is_exact_in_k ? graph_.constant(0)
                                                : drifts() * graph_.make(Operator::typical, viscosity_) /
                                                      side_of_box(0).with(Op::power, 2);
        std::vector<Expression> right;
        std::vector<Expression> products;
        for (int i = 0; i < axes_; ++i) {
            right.push_back(share_of_face(i) * (pushed.at(i) + from_walls.at(i)));
            products.push_back(share_of_face(i) * (slope_on_faces(pressure, i) - viscous.at(i)) +
                               tether * graph_.make(Operator::mean, x.at(i)));
        }
        right.push_back(has_pressure() * levelled(through_walls()));
        products.push_back(-(has_pressure() * swelling(x)));

        // Short waves of the pressure meet the viscosity, and long ones obey Darcy's law (Cahouet and
        // Chabard, Int. J. Numer. Methods Fluids 8, 1988).
        const Expression stiffness = normal_factor() * viscosity_;
        std::vector<Expression> solved;
        if (is_exact_in_k) {
            std::vector<Expression> inverse(axes_, (1 / (viscosity_ * k2() + drag_)).with(Op::finite));
            inverse.push_back(stiffness + (drag_ / k2()).with(Op::finite));
            solved = graph_.solve(right, products, inverse);
        } else {
            std::vector<MultigridBlock> blocks;
            for (int i = 0; i < axes_; ++i) {
                const Vector alone = each([&](int j) { return j == i ? x.at(i) : graph_.constant(0); });
                blocks.push_back({share_of_face(i) * viscous_force(alone, false).at(i) - tether * x.at(i)});
            }
            blocks.push_back({seepage(pressure, permeability), has_pressure() * stiffness});
            solved = graph_.solve_by_multigrid(right, products, blocks);
        }
        return {each([&](int i) { return solved[i] - drifts() * graph_.make(Operator::mean, solved[i]); }),
                levelled(solved.back())};
    }

private:
    static double outwards(int side) { return side % 2 == 0 ? -1 : 1; }
    Expression k2() const { return stencil_symbol(graph_.find(Kind::wavenumber_squared)); }
    Expression slope_on_faces(Expression a, int axis) const {
        return graph_.make(Operator::to_faces, graph_.make(Operator::gradient, a, axis), axis);
    }
    /// The weight of the upper face over that of its cell. With it, the equations of the velocity are
    /// symmetric.
    Expression share_of_face(int axis) const {
        return graph_.cut_face(2 * axis + 1) * graph_.per_cut_cell() * graph_.radial_ratio(2 * axis + 1);
    }

    Expression has_pressure() const { return 1 - grid_.open_faces().with(Op::step); }
    /// With one viscosity, the transposed part of the stress is the gradient of the divergence, and is left
    /// out.
    bool has_transposed_stress() const { return graph_.depends(viscosity_, on_cell); }
    double normal_factor() const { return has_transposed_stress() ? 2 : 1; }

    /// The divergence from the open faces, and that from the velocities of the walls.
    Expression swelling(const Vector& unknowns) const {
        return divergence(each([&](int i) { return graph_.make(Operator::from_faces, unknowns.at(i), i); }));
    }
    Expression through_walls() const {
        Expression sum = graph_.constant(0);
        for (int side = 0; side < 2 * axes_; ++side)
            sum = sum + outwards(side) * graph_.radial_ratio(side) * grid_.through_wall(side) /
                            graph_.spacing(side / 2);
        return sum;
    }

    /// Without its mean, unless a wall is open.
    Expression levelled(Expression a) const {
        return grid_.has(FluidWall::Kind::open) ? a : a - graph_.make(Operator::mean, a);
    }
    /// 1 without any wall or drag. The fluid as a whole then stands still, and a uniform force does nothing.
    Expression drifts() const {
        return graph_.walls() != 0 ? graph_.constant(0)
                                   : 1 - graph_.make(Operator::typical, drag_).with(Op::step);
    }
    Expression side_of_box(int axis) const {
        return static_cast<double>(graph_.grid().size.at(axis)) * graph_.spacing(axis);
    }

    Expression seepage(Expression pressure, Expression permeability) const {
        return has_pressure() * divergence(each([&](int i) {
                   return permeability * graph_.make(Operator::gradient, pressure, i);
               }));
    }

    /// Unknowns less the slope of a pressure over the density, so that their divergence and `source` add up
    /// to 0.
    Balance balanced(const Vector& w, Expression source) const {
        const Expression trial = graph_.declare({Kind::trial, "p"});
        const auto pushed_by = [&](Expression pressure) {
            return each([&](int i) { return slope_on_faces(pressure, i) / grid_.on_face(density_, i); });
        };
        const bool is_open = grid_.has(FluidWall::Kind::open);
        graph_.problems.push_back({.key = graph_.is_masked() ? "grid.mask" : "flow.density",
                                   .trials = {trial.number},
                                   .floats = !is_open});
        const Expression right = has_pressure() * (swelling(w) + source);
        const Expression product = has_pressure() * swelling(pushed_by(has_pressure() * trial));
        const Expression pressure =
            graph_.is_masked() || graph_.is_weighted() || is_open || graph_.depends(density_, on_cell)
                ? graph_.solve_by_multigrid({right}, {product}, {{product}})[0]
                : graph_.solve({right}, {product}, {(-1 / k2()).with(Op::finite)})[0];
        const Vector push = pushed_by(pressure);
        return {each([&](int i) { return grid_.open(i, 1) * w.at(i) - push.at(i); }), pressure};
    }

    /// −v·∇v, as a vector. Fluid brings in the velocity of a wall, and takes its own out of an open one.
    Vector advection(const Vector& unknowns) const {
        const Vector v = velocity(unknowns);
        return each([&](int i) {
            Expression sum = divergence(each([&](int j) { return v.at(i) * v.at(j); }));
            for (int side = 0; side < 2 * axes_; ++side) {
                const Expression across = crossing(unknowns, side);
                const Expression is_open = grid_.meets_kind(FluidWall::Kind::open, side);
                const Expression carried =
                    i == side / 2 ? across : is_open * v.at(i) + (1 - is_open) * grid_.along_wall(i, side);
                sum = sum + outwards(side) * graph_.radial_ratio(side) * across * carried /
                                graph_.spacing(side / 2);
            }
            return -sum;
        });
    }

    /// With the drag. Unless `walls_move`, it is linear in the unknowns.
    Vector viscous_force(const Vector& unknowns, bool walls_move) const {
        const Vector w = each([&](int i) { return grid_.open(i, 1) * unknowns.at(i); });
        const auto through = [&](int side) {
            return walls_move ? grid_.through_wall(side) : graph_.constant(0);
        };
        return each([&](int i) {
            const Expression stretch =
                (w.at(i) + through(2 * i + 1) - grid_.below(w.at(i), i) - through(2 * i)) / graph_.spacing(i);
            const Expression is_held = 1 - grid_.meets_kind(FluidWall::Kind::open, 2 * i) -
                                       grid_.meets_kind(FluidWall::Kind::open, 2 * i + 1);
            const Expression tension =
                is_held * (normal_factor() * viscosity_ * stretch) * nearness_of_edge(i);
            Expression sum = i == 0 ? radial_force(tension, w[0]) : grid_.rise(tension, i);
            for (int j = 0; j < axes_; ++j) {
                if (i == j) continue;
                const Expression stress = shear(w, i, j);
                const Expression net = graph_.radial_ratio(2 * j + 1) * stress -
                                       graph_.radial_ratio(2 * j) * grid_.below(stress, j);
                sum = sum + (net + friction(w.at(i), i, j, walls_move)) / graph_.spacing(j);
            }
            const Expression cut = graph_.cut_face(2 * i + 1);
            return grid_.open(i, 1) *
                   ((cut.equals(1) ? sum : sum / cut.with(Op::max, 0.1)) - grid_.on_face(drag_, i) * w.at(i));
        });
    }

    /// The fluid stands still on the true edge, and not on the closed face of a cut cell. This is the
    /// distance between the cell's faces along an axis, over that between the places where the velocity is
    /// known.
    Expression nearness_of_edge(int axis) const {
        if (!graph_.has_cut_cells || walls_.at(Wall::mask).kind != FluidWall::Kind::sticks)
            return graph_.constant(1);
        const auto way = [&](int side) { return graph_.reach(side) - 0.5 * graph_.open(side); };
        return 1 / (way(2 * axis) + way(2 * axis + 1)).with(Op::max, 0.5);
    }

    /// From the normal stress along x, for that velocity. Along a radius, the hoops pull inwards too.
    Expression radial_force(Expression tension, Expression velocity) const {
        const Expression radius = graph_.coordinate(0) + 0.5 * graph_.spacing(0);
        const Expression hoops = graph_.grid().radial_power * normal_factor() * grid_.on_face(viscosity_, 0) *
                                 velocity / (radius * radius);
        return grid_.rise(graph_.radial_cell() * tension, 0) / graph_.radial_face(1) - hoops;
    }

    /// At the inner corners.
    Expression shear(const Vector& w, int i, int j) const {
        const auto [first, second] = std::minmax(i, j);
        const Expression transposed = has_transposed_stress() ? grid_.rise(w.at(j), i) : graph_.constant(0);
        return grid_.is_inner(first, second, 1) * grid_.on_face(grid_.on_face(viscosity_, first), second) *
               (grid_.rise(w.at(i), j) + transposed);
    }

    /// What the corners that touch a wall along j add to the shear, for that velocity along i.
    Expression friction(Expression w, int i, int j, bool walls_move) const {
        Expression sum = graph_.constant(0);
        for (const int side : {2 * j, 2 * j + 1}) {
            Expression slope =
                grid_.grip(i, side) * ((walls_move ? grid_.along_wall(i, side) : graph_.constant(0)) - w);
            if (walls_move && has_transposed_stress()) {
                const Expression is_flat =
                    1 - grid_.open(j, side % 2) - grid_.rise(grid_.open(j, side % 2), i).with(Op::step);
                slope = slope + outwards(side) * is_flat * grid_.rise(grid_.through_wall(side), i);
            }
            sum = sum + (1 - grid_.is_inner(i, j, side % 2)) * graph_.radial_ratio(side) * slope;
        }
        return grid_.on_face(viscosity_, i) * sum;
    }

    /// Roughly the velocity that a unit force gives each cell. In the pores of a mask, that is a solve of its
    /// own.
    Expression local_permeability() const {
        const Grid& grid = graph_.grid();
        const auto sticks = [&](int wall) {
            return grid.wall.at(wall / 2) && walls_.at(wall).kind == FluidWall::Kind::sticks;
        };
        if (!graph_.is_masked() || walls_.at(Wall::mask).kind != FluidWall::Kind::sticks) {
            Expression resistance = graph_.constant(0);
            for (int axis = 0; axis < axes_; ++axis) {
                const Expression length = side_of_box(axis);
                resistance =
                    resistance + (sticks(2 * axis) || sticks(2 * axis + 1) ? 12 : 0.01) / (length * length);
            }
            return 1 / (drag_ + viscosity_ * resistance);
        }
        const Expression trial = graph_.declare({Kind::trial, "K"});
        Expression product = drag_ * trial;
        for (int axis = 0; axis < axes_; ++axis) {
            const int detail = axis + 4 * static_cast<int>(mask_end | (sticks(2 * axis) ? low_end : 0U) |
                                                           (sticks(2 * axis + 1) ? high_end : 0U));
            product = product - graph_.make(Operator::open_divergence,
                                            viscosity_ * graph_.make(Operator::fixed_gradient, trial, detail),
                                            detail);
        }
        // A mask may leave the whole box.
        product = product + 0.01 * viscosity_ / side_of_box(0).with(Op::power, 2) * trial;
        graph_.problems.push_back({.key = "flow.viscosity", .trials = {trial.number}, .is_rough = true});
        return graph_.solve_by_multigrid({graph_.constant(1)}, {product}, {{product}})[0];
    }

    StaggeredGrid grid_{graph_, walls_};
};

}  // namespace

std::unique_ptr<Fluid> make_staggered_fluid(const FluidProperties& properties) {
    return std::make_unique<StaggeredFluid>(properties);
}

}  // namespace spinodal

// How a SystemReader reads [flow].

#include "engine/compiler/graph/calculus.hpp"
#include "engine/model/formula/differentiation.hpp"
#include "engine/model/reading/system_reader.hpp"

namespace spinodal {

using Kind = Symbol::Kind;

/// A field that overshoots its phases must not make a solve lose its footing.
Expression SystemReader::read_positive(Coefficient& coefficient) {
    const Expression value = read_varying(coefficient);
    if (!coefficient.varies) return value;
    system_.requirements.push_back({coefficient.key,
                                    "is not above 0 in a share of {:.2g} of the domain. Fields overshoot "
                                    "their phases a little, so write it as in exp(2 * c), or use clamp()",
                                    (1 - value.with(Op::step)).number, graph_.constant(0).number});
    return value.with(Op::max, 1e-4 * graph_.make(Operator::largest, value).with(Op::abs));
}

FluidWall SystemReader::read_fluid_wall(int wall) {
    const std::string text = scenario_.flow.wall(wall);
    if (wall == 0 && scenario_.is_radial() && !scenario_.touches(wall)) return {FluidWall::Kind::slips};
    if (!scenario_.touches(wall) || text == "no-slip") return {};
    if (text == "slip" || text == "open")
        return {text == "slip" ? FluidWall::Kind::slips : FluidWall::Kind::open};
    const Vector velocity = keys_.vector("flow.walls", text);
    for (int axis = 0; const Expression part : velocity) {
        if (graph_.depends(part, on_fields | on_noise))
            keys_.fail(
                {"flow.walls", "a velocity may use the place, the time and the parameters, but no field"});
        if (axis++ >= graph_.grid().axes && !part.equals(0))
            keys_.fail({"flow.walls", "has a component along an axis that the grid lacks"});
    }
    return {FluidWall::Kind::sticks, velocity};
}

const Fluid& SystemReader::fluid() {
    if (fluid_) return *fluid_;
    enter("the viscosity");
    FluidProperties properties{
        .viscosity = read_positive(*system_.viscosity),
        .drag = system_.drag ? read_varying(*system_.drag) : graph_.constant(0),
        .density = system_.density ? read_positive(*system_.density) : graph_.constant(1),
        .walls = {}};
    if (system_.drag && system_.drag->varies) properties.drag = properties.drag.with(Op::max, 0);
    for (int wall = 0; wall <= Wall::mask; ++wall) properties.walls.at(wall) = read_fluid_wall(wall);
    if (system_.density && system_.density->varies) need_stencils("flow.density", "a density that varies");
    if (system_.density) density_ = properties.density;
    if (!scenario_.flow.has_plain_walls()) need_stencils("flow.walls", "walls that move, are open or differ");

    fluid_ = (graph_.is_spectral() ? make_spectral_fluid : make_staggered_fluid)(properties);
    being_read_.pop_back();
    return *fluid_;
}

/// The capillary force is taken as −Σ u∇μ, which differs from Σ μ∇u by a gradient. It is 0 in equilibrium,
/// point by point, and its work is exactly what the flow takes from F.
Vector SystemReader::force() {
    Vector sum = scenario_.flow.force.empty() ? fluid().each([&](int) { return graph_.constant(0); })
                                              : keys_.vector("flow.force", scenario_.flow.force);
    for (int axis = 0; axis < 3; ++axis) {
        refuse_noise("flow.force", sum.at(axis));
        if (axis >= graph_.grid().axes && !sum.at(axis).equals(0))
            keys_.fail({"flow.force", "has a component along an axis that the grid lacks"});
        for (const int i : capillary_fields())
            sum.at(axis) =
                sum.at(axis) - graph_.field(i) * graph_.make(Operator::gradient, potential(i), axis);
        sum.at(axis) = graph_.make(Operator::held, sum.at(axis));
    }
    return sum;
}

std::vector<int> SystemReader::capillary_fields() const {
    std::vector<int> found;
    for (int i = 0; i < system_.field_count() && !scenario_.free_energy.empty(); ++i) {
        if (fields_[i].axis < 0 && table(i).solve.empty()) found.push_back(i);
    }
    return found;
}

Vector SystemReader::kept_velocity(Kind kind) {
    Vector kept{graph_.constant(0), graph_.constant(0), graph_.constant(0)};
    for (int axis = 0; axis < graph_.grid().axes; ++axis)
        kept.at(axis) = graph_.find(kind, system_.field_count() - graph_.grid().axes + axis);
    return kept;
}

/// Between walls that it cannot leave, as much fluid must go out as comes in. The grid may be a little off.
void SystemReader::require_balanced_inflow() {
    const Vector rest = fluid().each([&](int) { return graph_.constant(0); });
    Expression net = graph_.constant(0);
    Expression gross = graph_.constant(0);
    for (int side = 0; side < 2 * graph_.grid().axes; ++side) {
        const Expression flow =
            graph_.radial_ratio(side) * fluid().crossing(rest, side) / graph_.spacing(side / 2);
        net = side % 2 == 0 ? net + flow : net - flow;
        gross = gross + flow.with(Op::abs);
    }
    if (net.equals(0) || scenario_.flow.has_open_wall()) return;
    system_.requirements.push_back(
        {"flow.walls",
         "lets more fluid in than out, or less, and it cannot be compressed. Make one wall \"open\"",
         graph_.make(Operator::mean, net).with(Op::abs).number, (0.01 * gross).number});
}

Vector SystemReader::velocity() {
    if (velocity_) return *velocity_;
    enter("v");
    if (!system_.density) stokes_flow_ = fluid().stokes_flow(force());
    const Vector unknowns = system_.density ? kept_velocity(Kind::field) : stokes_flow_->unknowns;
    Vector v = fluid().velocity(unknowns);
    for (int axis = 0; axis < graph_.grid().axes; ++axis) {
        Expression& part = v.at(axis);
        part = graph_.make(Operator::held, part, 1 << axis);
        if (part.equals(0)) continue;
        system_.labels[part.number] = {'v', '.', "xyz"[axis]};
        walls_.let_cross(part, axis,
                         {fluid().crossing(unknowns, 2 * axis), fluid().crossing(unknowns, 2 * axis + 1)});
        for (int wall = 0; wall < 2 * graph_.grid().axes && graph_.is_spectral(); ++wall) {
            if (wall / 2 != axis && graph_.grid().wall.at(wall / 2) && scenario_.flow.wall(wall) == "no-slip")
                walls_.fix(part, wall, graph_.constant(0));
        }
    }
    require_balanced_inflow();
    being_read_.pop_back();
    return *(velocity_ = v);
}

Fluid::Balance SystemReader::acceleration(const Vector& kept) {
    const Expression time = graph_.symbol(system_.field_count() + scenario_.value_count());
    return fluid().acceleration(kept, force(), [&](Expression inflow) {
        inflow = system_.with_schedules(inflow);
        const auto jumps = [&](Expression node) {
            return (node.node().op == Op::step || node.node().op == Op::floor) && holds(node, time);
        };
        if (std::ranges::any_of(nodes_under({inflow}), jumps))
            keys_.fail({"flow.walls",
                        "lets fluid in at a rate that jumps in time, which its inertia does not allow. Use a "
                        "ramp, such as tanh(t)"});
        return partial_derivative(inflow, time);
    });
}

/// It is that of the force Σ μ∇u, so it is higher within a drop by Laplace's law.
Expression SystemReader::pressure() {
    if (pressure_) return pressure_;
    const Vector v = velocity();
    Expression sum = system_.density ? acceleration(fluid().unknowns(v)).pressure : stokes_flow_->pressure;
    for (const int i : capillary_fields()) sum = sum + graph_.field(i) * potential(i);
    if (!scenario_.flow.has_open_wall()) sum = sum - graph_.make(Operator::mean, sum);
    return pressure_ = graph_.make(Operator::held, sum);
}

void SystemReader::read_momentum() {
    const Vector v = velocity();
    if (fields_.back().axis < 0) return;
    const std::span equations = std::span(system_.fields).last(graph_.grid().axes);
    for (std::size_t axis = 0; axis < equations.size() && (!system_.density || !graph_.is_spectral()); ++axis)
        equations[axis].shown = v.at(axis).number;
    if (!system_.density) return;

    const Vector kept = kept_velocity(Kind::field);
    const Vector directions = kept_velocity(Kind::direction);
    const Vector rates = acceleration(kept).unknowns;
    const Vector settled = fluid().projected(kept);
    const Vector viscous = fluid().damping(directions);
    const Expression diffusivity = graph_[system_.viscosity->node] / density_;
    const Expression braking = system_.drag ? graph_[system_.drag->node] / density_ : graph_.constant(0);
    for (std::size_t axis = 0; axis < equations.size(); ++axis) {
        const Expression direction = directions.at(axis);
        equations[axis].rate = rates.at(axis).number;
        equations[axis].settled = settled.at(axis).number;
        equations[axis].viscous = viscous.at(axis).number;
        equations[axis].viscous_symbol =
            (diffusivity * graph_.laplacian(direction) - braking * direction).number;
    }
}

}  // namespace spinodal

// How a SystemReader reads [flow].

#include "engine/model/reading/system_reader.hpp"

namespace spinodal {

using Kind = Symbol::Kind;

const Fluid& SystemReader::fluid() {
    if (fluid_) return *fluid_;
    enter("the viscosity");
    Expression viscosity = read_varying(*system_.viscosity);
    if (system_.viscosity->varies) {
        // A field that overshoots its phases must not make the solve lose its footing.
        const Expression least = 1e-4 * graph_.make(Operator::largest, viscosity).with(Op::abs);
        system_.requirements.push_back({"flow.viscosity",
                                        "is not above 0 in a share of {:.2g} of the domain. Fields overshoot "
                                        "their phases a little, so write it as in exp(2 * c), or use clamp()",
                                        (1 - viscosity.with(Op::step)).number, graph_.constant(0).number});
        viscosity = viscosity.with(Op::max, least);
    }
    fluid_ = (graph_.is_spectral() ? make_spectral_fluid : make_staggered_fluid)(
        viscosity, scenario_.flow.walls == "slip");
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
        for (int i = 0; i < system_.field_count() && !scenario_.free_energy.empty(); ++i) {
            if (fields_[i].axis < 0 && table(i).solve.empty())
                sum.at(axis) =
                    sum.at(axis) - graph_.field(i) * graph_.make(Operator::gradient, potential(i), axis);
        }
        sum.at(axis) = graph_.make(Operator::held, sum.at(axis));
    }
    return sum;
}

Vector SystemReader::kept_velocity(Kind kind) {
    Vector kept{graph_.constant(0), graph_.constant(0), graph_.constant(0)};
    for (int axis = 0; axis < graph_.grid().axes; ++axis)
        kept.at(axis) = graph_.find(kind, system_.field_count() - graph_.grid().axes + axis);
    return kept;
}

Vector SystemReader::velocity() {
    if (velocity_) return *velocity_;
    enter("v");
    Vector v = system_.density ? kept_velocity(Kind::field) : fluid().stokes_flow(fluid().unknowns(force()));
    for (int axis = 0; axis < graph_.grid().axes; ++axis) {
        Expression& part = v.at(axis);
        if (!graph_.is_spectral()) part = graph_.make(Operator::from_faces, part, axis);
        part = graph_.make(Operator::held, part, 1 << axis);
        if (part.equals(0)) continue;
        system_.labels[part.number] = {'v', '.', "xyz"[axis]};
        for (int wall = 0;
             wall < 2 * graph_.grid().axes && graph_.is_spectral() && scenario_.flow.walls == "no-slip";
             ++wall) {
            if (wall / 2 != axis && graph_.grid().wall.at(wall / 2))
                walls_.fix(part, wall, graph_.constant(0));
        }
    }
    being_read_.pop_back();
    return *(velocity_ = v);
}

void SystemReader::read_momentum() {
    const Vector v = velocity();
    if (fields_.back().axis < 0) return;
    const std::span equations = std::span(system_.fields).last(graph_.grid().axes);
    for (std::size_t axis = 0; axis < equations.size() && (!system_.density || !graph_.is_spectral()); ++axis)
        equations[axis].shown = v.at(axis).number;
    if (!system_.density) return;

    const Expression density = graph_[system_.density->node];
    const Vector kept = kept_velocity(Kind::field);
    const Vector directions = kept_velocity(Kind::direction);
    const Vector rates = fluid().acceleration(kept, force(), density);
    const Vector settled = fluid().projected(kept);
    const Vector viscous = fluid().viscous_force(directions);
    const Expression diffusivity = graph_[system_.viscosity->node] / density;
    for (std::size_t axis = 0; axis < equations.size(); ++axis) {
        equations[axis].rate = rates.at(axis).number;
        equations[axis].settled = settled.at(axis).number;
        equations[axis].viscous = (viscous.at(axis) / density).number;
        equations[axis].viscous_symbol = (diffusivity * graph_.laplacian(directions.at(axis))).number;
    }
}

}  // namespace spinodal

#pragma once

#include <memory>

#include "engine/compiler/graph/operator_graph.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// What a fluid does at one wall.
struct FluidWall {
    /// It takes the wall's velocity, slides along it, or passes through it with no stress and no pressure.
    enum class Kind { sticks, slips, open };

    Kind kind = Kind::sticks;
    Vector velocity = {};  ///< Formulas of the place; none for a wall at rest.
};

struct FluidProperties {
    Expression viscosity;
    Expression drag;
    Expression density;  ///< 1 for Stokes flow.
    std::array<FluidWall, Wall::names.size()> walls;
};

/// An incompressible fluid on the grid:
///
///     ρ (∂v/∂t + v·∇v) = −∇p + ∇·(η(∇v + ∇vᵀ)) − γv + f,     ∇·v = 0.
///
/// Its *unknowns* are the velocity as it is kept. With spectral derivatives that is the velocity itself, and
/// with stencils each component is kept for the face that it crosses.
class Fluid {
public:
    /// Some unknowns, and the pressure that keeps them free of divergence.
    struct Balance {
        Vector unknowns;
        Expression pressure;
    };

    explicit Fluid(const FluidProperties& properties)
        : graph_(graph_of(properties.viscosity)),
          axes_(graph_.grid().axes),
          viscosity_(properties.viscosity),
          drag_(properties.drag),
          density_(properties.density),
          walls_(properties.walls) {}
    virtual ~Fluid() = default;

    /// The velocity of those unknowns, and the unknowns of any vector.
    virtual Vector velocity(const Vector& unknowns) const = 0;
    virtual Vector unknowns(const Vector& vector) const = 0;
    /// The velocity along a side's axis on each closed face of that side, which only stencils let differ from
    /// 0.
    virtual Expression crossing(const Vector& /*unknowns*/, int /*side*/) const { return graph_.constant(0); }

    /// What the viscous force and the drag change by, for a change of the unknowns, over the density.
    virtual Vector damping(const Vector& change) const = 0;
    /// The nearest unknowns whose velocity has no divergence.
    virtual Vector projected(const Vector& unknowns) const = 0;
    /// The Stokes flow that a force drives.
    virtual Balance stokes_flow(const Vector& force) const = 0;
    /// The rates of the unknowns in Navier-Stokes flow. `rate_of` differentiates a formula by the time.
    virtual Balance acceleration(const Vector& kept, const Vector& force,
                                 const std::function<Expression(Expression)>& rate_of) const = 0;

    /// A component for each axis of the grid, and zeros beyond.
    Vector each(const std::function<Expression(int axis)>& component) const;
    Expression divergence(const Vector& vector) const;

protected:
    /// Rates of the unknowns, with a term that damps any divergence that an inexact solve has left.
    Vector with_damped(const Vector& rates, Expression swelling) const;

    OperatorGraph& graph_;
    int axes_;
    Expression viscosity_;
    Expression drag_;
    Expression density_;
    std::array<FluidWall, Wall::names.size()> walls_;
};

/// The first is for spectral derivatives. It has one density, and its walls are at rest and all alike.
std::unique_ptr<Fluid> make_spectral_fluid(const FluidProperties& properties);
std::unique_ptr<Fluid> make_staggered_fluid(const FluidProperties& properties);

/// 1 for all modes but those on a Nyquist plane, where no slope can be told.
Expression without_nyquist(OperatorGraph& graph);

}  // namespace spinodal

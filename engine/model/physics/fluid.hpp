#pragma once

#include <memory>

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// An incompressible fluid on the grid:
///
///     ρ (∂v/∂t + v·∇v) = −∇p + ∇·(η(∇v + ∇vᵀ)) + f,     ∇·v = 0.
///
/// Its *unknowns* are the velocity as it is kept. With spectral derivatives that is the velocity itself, and
/// with stencils each component is kept for the face that it crosses.
class Fluid {
public:
    Fluid(Expression viscosity, bool slips)
        : graph_(graph_of(viscosity)), axes_(graph_.grid().axes), viscosity_(viscosity), slips_(slips) {}
    virtual ~Fluid() = default;

    /// The velocity of those unknowns, and the unknowns of any vector.
    virtual Vector velocity(const Vector& unknowns) const = 0;
    virtual Vector unknowns(const Vector& vector) const = 0;
    /// −v·∇v, as a vector.
    virtual Vector advection(const Vector& unknowns) const = 0;

    /// These take unknowns and give unknowns: the viscous force; the part without divergence; and the Stokes
    /// flow that a force drives.
    virtual Vector viscous_force(const Vector& unknowns) const = 0;
    virtual Vector projected(const Vector& unknowns) const = 0;
    virtual Vector stokes_flow(const Vector& force) const = 0;

    /// The rates of the unknowns in Navier-Stokes flow.
    Vector acceleration(const Vector& kept, const Vector& force, Expression density) const;

    /// A component for each axis of the grid, and zeros beyond.
    Vector each(const std::function<Expression(int axis)>& component) const;
    Expression divergence(const Vector& vector) const;

protected:
    OperatorGraph& graph_;
    int axes_;
    Expression viscosity_;
    bool slips_;
};

/// For spectral derivatives, and for stencils.
std::unique_ptr<Fluid> make_spectral_fluid(Expression viscosity, bool slips);
std::unique_ptr<Fluid> make_staggered_fluid(Expression viscosity, bool slips);

/// 1 for all modes but those on a Nyquist plane, where no slope can be told.
Expression without_nyquist(OperatorGraph& graph);

}  // namespace spinodal

#pragma once

#include <optional>

#include "engine/compiler/graph/operator_graph.hpp"
#include "engine/model/formula/linear_algebra.hpp"

namespace spinodal {

/// A symmetric tensor, in the order of these names. A shear strain is the tensor's own, and not twice that.
using Tensor = std::array<Expression, 6>;
inline constexpr std::array<const char*, 6> tensor_components{"xx", "yy", "zz", "yz", "xz", "xy"};
/// The two axes of each.
inline constexpr std::array<std::array<int, 2>, 6> tensor_axes{
    {{0, 0}, {1, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}}};

Tensor each_component(const std::function<Expression(int)>& component);

/// A cubic lattice with the axes of the box. Or any other as a `matrix` in Voigt's notation, beside which the
/// three constants are those of an isotropic solid like it.
struct Stiffness {
    Expression c11;
    Expression c12;
    Expression c44;

    ExpressionMatrix matrix = {};

    Tensor times(const Tensor& strain) const;
    /// A cubic one as a matrix.
    ExpressionMatrix as_matrix() const;
    /// That matrix, turned by Bunge's angles.
    static Stiffness turned(const ExpressionMatrix& matrix, const Vector& angles);
};

/// A coherent solid in mechanical equilibrium, ∇·σ = 0 with σ = C(ε − ε⁰). A wall stays flat, and lets the
/// solid slide.
struct Solid {
    Stiffness stiffness;
    Tensor eigenstrain;
    /// The mean stress, or with `is_clamped` the mean strain.
    Tensor load;
    bool is_clamped = false;
    bool is_plane = false;  ///< It has no strain along z.
};

struct Deformation {
    Tensor strain;
    Tensor mean_strain;
    /// Where a cell has other shear strains at each corner, the sum of their variances.
    Expression shear_variance;
    Expression unmet_force = {};  ///< The size of ∇·σ, on the staggered grid.
};

/// One division in k where the stiffness is the same everywhere, and else a solve that this preconditions.
Deformation spectral_deformation(const Solid& solid);
/// For stencils: a solve of the second order with a multigrid, which takes a mask and sharp edges.
Deformation staggered_deformation(const Solid& solid);

struct Equilibrium {
    Tensor strain;
    Tensor stress;
    Expression energy;  ///< Its density, less the work of the load.
    Expression unmet_force;
};

Equilibrium equilibrium_of(const Solid& solid, bool is_staggered);

/// The same in a mask whose edge bears a uniform pressure.
Equilibrium equilibrium_under(Expression pressure, Solid solid);

/// Where the stiffness is the same everywhere, the box is free, and the eigenstrain is e along all three
/// axes, the energy is ½ C₁₁ B(k) |ê|². This is B.
Expression dilatation_response(const Stiffness& stiffness);

}  // namespace spinodal

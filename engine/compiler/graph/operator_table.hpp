#pragma once

#include <optional>
#include <string_view>

namespace spinodal {

/// The kinds of nonlocal node. All but the last four are linear in their operand.
enum class Operator {
    /// ∂/∂x of a value, and of a flux. They differ at walls, where a value has no slope and a flux is 0.
    gradient,
    divergence,
    /// The same in an energy. They are ±k on the Nyquist plane, where the plain ones are 0, so that every
    /// mode costs its k².
    full_gradient,
    full_divergence,
    laplacian,
    /// Multiplies each mode by its second operand.
    filter,
    mean,
    /// The mean, and the largest size with the sign of the mean, as stand-ins for a coefficient. Neither has
    /// a derivative.
    typical,
    largest,
    /// For stencils: the value that a coefficient of a flux has on the faces along an axis, times the second
    /// operand if there is one (layers.hpp); and the value in the next cell on a side, or the cell's own
    /// where there is none.
    on_faces,
    neighbour,
    /// The value some cells away, which is all that is left of a stencil once it is lowered. Its detail is a
    /// Shift.
    shift,
    /// A spectrum of a Schedule, in real space.
    load,
    /// ∂/∂x of a value that is 0 on some walls, and of a flux that crosses those. The detail is the axis,
    /// plus 4 times the Ends. Where only parts of those walls count, the second operand lists 1 for those
    /// parts and else 0, for the lower face of each cell and for the upper.
    fixed_gradient,
    open_divergence,
    /// Its operand, which is what a derivative on the grid lacks of the true one. That of a slope comes from
    /// the values on the walls or from the place, and its detail is the axis. That of a divergence is what
    /// crosses the ends of the domain, and its detail is the axis plus 4 times `both_ends`. A Laplacian has
    /// `every_axis`.
    offset,
    /// For stencils: a slope that lives on the closed face of that side alone; the value that a cell keeps
    /// for its upper face along an axis; and the way back.
    at_edge,
    from_faces,
    to_faces,
    /// Its operand, which adjusts itself to the fields at once, as a strain or a velocity does. A variational
    /// derivative holds it still, and it is never stiff. The detail has its odd axes, and perhaps
    /// `has_symbol` or `stays_spectral`.
    held,
    /// A list, as its first item and the list of the rest. It ends in zeros.
    pair,
    /// The preconditioner of a solve, whose detail it shares. Its operand lists each MultigridBlock, and once
    /// it is lowered, the rows of their stencils (multigrid_stencil.hpp).
    multigrid,
    /// The solution of a LinearProblem, which needs iterations, and one of its components.
    solve,
    part
};

/// What the compiler knows about a kind of operator.
struct OperatorTraits {
    /// A derivative has an axis as its detail, and the next two are multipliers in k as well.
    enum class Family { derivative, laplacian, filter, reduction, other };
    /// What it makes of an operand that is the same in every cell.
    enum class OfUniform { zero, itself, node };
    /// How its result behaves when the box is mirrored: as its operand does, as a slope or as the divergence
    /// of a flux along its axis, or as its detail says.
    enum class Parity { kept, odd_along_axis, even_along_axis, in_detail };
    /// The cells that its result depends on.
    enum class Reach { cell, neighbours, box };

    Operator kind;
    std::string_view name;  ///< In `spinodal explain`. A "d" is followed by its axis.
    Family family;
    Reach reach;
    OfUniform of_uniform;
    Parity parity;
    /// Its adjoint is that operator times `adjoint_sign`. One without cannot stand in an energy.
    std::optional<Operator> adjoint;
    int adjoint_sign;
    bool vanishes_at_rest;  ///< It is 0 where the fields are uniform.
};

const OperatorTraits& traits_of(Operator kind);

/// The detail of a `shift`. Beyond a wall, the values of cells are mirrored. Those of a flux live on each
/// cell's upper face, and change their sign.
struct Shift {
    int axis = 0;
    int cells = 0;
    bool is_flux = false;

    int detail() const { return axis + (is_flux ? 4 : 0) + 8 * (cells + 64); }
    static Shift of(int detail) { return {detail % 4, detail / 8 - 64, (detail & 4) != 0}; }
};

}  // namespace spinodal

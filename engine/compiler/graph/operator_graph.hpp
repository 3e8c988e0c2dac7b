#pragma once

#include <array>
#include <set>
#include <string>

#include "engine/compiler/graph/operator_table.hpp"
#include "engine/model/formula/graph.hpp"
#include "engine/model/scenario/grid.hpp"

namespace spinodal {

/// What a symbol stands for.
struct Symbol {
    enum class Kind {
        field,
        /// One number for the whole domain, which the host knows: a parameter, the time, the step.
        uniform,
        /// The field's part of the vector that a Jacobian is applied to.
        direction,
        /// The number of the grid point along an axis.
        index,
        /// See OperatorGraph::open().
        open,
        reach,
        area,
        /// See OperatorGraph::cut_face().
        cut_face,
        per_cut_cell,
        /// One of the scenario's maps, and the member that a slot of a sparse family holds.
        map,
        label,
        /// A component of the vector that the operator of a LinearProblem is applied to, and in a Schedule,
        /// one of a solution.
        trial,
        solution,
        /// A component of k, k², and 1 on an axis's Nyquist plane. Only multipliers use them.
        wavenumber,
        wavenumber_squared,
        nyquist,
        /// Standard normal numbers, new at each point and step: of a field's thermal noise, or of a white().
        thermal,
        white
    };

    Kind kind = Kind::uniform;
    std::string name;
    int index = 0;
    int axis = -1;     ///< Of thermal noise in a flux.
    unsigned odd = 0;  ///< The axes along which a trial or a solution is held as a series of sines, as bits.

    bool describes_a_face() const {
        return kind == Kind::open || kind == Kind::reach || kind == Kind::area || kind == Kind::cut_face ||
               kind == Kind::per_cut_cell;
    }
};

/// The walls of an axis at which a value is fixed, as bits.
enum Ends : unsigned { low_end = 1, high_end = 2, both_ends = 3, mask_end = 4 };
/// In the detail of an offset.
inline constexpr int every_axis = 3;
/// In the detail of a held value: it is a multiplier in k on the fields.
inline constexpr int has_symbol = 8;
/// In the same detail: its derivatives belong to a solution in Fourier space, so stencils leave them alone.
inline constexpr int stays_spectral = 16;

/// L x = b. The operands of its node are the pair of the lists b and L x, and the list that preconditions: an
/// approximate L⁻¹x. For stencils, that may be the multipliers of one on the whole box, or a `multigrid`.
struct LinearProblem {
    /// The first two are symmetric.
    enum class Matrix { definite, indefinite, general };

    std::string key;               ///< The one to blame.
    std::vector<int> trials = {};  ///< The nodes of x.
    Matrix matrix = Matrix::definite;
    bool floats = false;  ///< The mean of x is free; in a mask, that over each piece.
    /// A user wrote it, so nothing is known of its operator, and the solution is put back into it as a check.
    bool is_typed = false;
    bool is_rough = false;  ///< It only serves a preconditioner, so one digit will do.
};

/// What preconditions one component of a problem: the inverse of an operator on its trial, plus any factor.
struct MultigridBlock {
    Expression product;
    Expression added = {};
};

/// What a node depends on, as bits.
enum Dependence : unsigned {
    on_fields = 1U << 0,
    on_direction = 1U << 1,
    on_place = 1U << 2,
    on_noise = 1U << 3,
    on_waves = 1U << 4,
    on_means = 1U << 5,
    /// These two end at a mean: it differs from point to point, and it looks at other points.
    on_cell = 1U << 6,
    on_operators = 1U << 7,
    on_trial = 1U << 8,
    /// A held value ends on_operators, since it serves as a field does.
    on_held = 1U << 9,
    on_anything = ~0U
};

/// Three components, of which those beyond the grid's axes are mostly 0.
using Vector = std::array<Expression, 3>;

/// The graph of all expressions of one system of equations. Its first symbols are the fields and then the
/// parameters, so that a pointwise formula of those can be evaluated on the host.
class OperatorGraph : public Graph {
public:
    /// The uniform symbols that a scheme sets.
    struct Controls {
        int step = -1;
        int per_volume = -1;   ///< 1/ΔV, for a cell of weight 1.
        int noise_scale = -1;  ///< 1/√(ΔV Δt)
        int volume = -1;       ///< That of the whole domain.
        /// λ, the rate at which a field may approach its bound. At 0 the rates know no bounds.
        int approach = -1;
        /// How much stiffer than its finest wave the bounds of a conserved field are.
        int penalty = -1;
        /// For each field: S, which stands in for f″; the f″ of its phases; and what keeps its symbol
        /// positive.
        std::vector<int> damping, curvature, shift;
        /// For each field, 1 while its mean is conserved. The system sets these.
        std::vector<int> conserved;
    };

    /// `order` is that of its stencils, or 0 for spectral derivatives, which no mask has.
    OperatorGraph(const Grid& grid, bool masked, int order, const std::vector<std::string>& fields,
                  const std::vector<std::string>& parameters);

    const Grid& grid() const { return grid_; }
    bool is_masked() const { return masked_; }
    int order() const { return order_; }
    bool is_spectral() const { return order_ == 0; }
    int field_count() const { return fields_; }
    /// The axes that have walls, as bits. A mask has them all round.
    unsigned walls() const;

    Expression declare(Symbol symbol);
    /// A uniform symbol with a value from the start.
    Expression declare_value(const std::string& name, double value);
    const std::vector<Symbol>& symbols() const { return symbols_; }
    /// Null for any other node.
    const Symbol* symbol_at(Expression node) const;
    bool is(Expression node, Symbol::Kind kind) const;

    /// The value of each uniform symbol, by its number.
    std::vector<double> values;
    Controls controls;
    std::vector<LinearProblem> problems;
    /// The fields that are the slots of a sparse family (sparse_families.hpp).
    struct Slots {
        int first = 0;
        int count = 0;
        int first_map = 0;  ///< The place of their labels, among the maps.
        bool holds(int field) const { return field >= first && field < first + count; }
    } sparse;
    /// The entries that formulas look up while they run, with Op::entry.
    std::vector<double> looked_up;
    /// The edge of a mask, or a surface, gives cells and faces weights of their own.
    bool has_cut_cells = false;
    /// Some field is no mirror image of itself at a wall.
    bool has_slopes_at_walls = false;
    /// For stencils: the coefficients of the equations' fluxes, by their factors, and the nodes of the fields
    /// that each one moves (layers.hpp).
    std::map<std::vector<int>, std::set<int>> flux_coefficients;

    Expression field(int number) { return symbol(number); }
    Expression find(Symbol::Kind kind, int index = 0);
    Expression spacing(int axis) { return symbol(spacing_.at(axis)); }
    /// A symbol of its own, which is known to be finite, so that its products need no guard.
    Expression per_spacing(int axis) { return symbol(per_spacing_.at(axis)); }
    Expression coordinate(int axis);
    /// For stencils, of the face on that side (2 × axis, + 1 for the upper one): 1 where it leads to a
    /// neighbour. Else the distance to the true edge over the spacing, and the area of the edge that the face
    /// stands for over its own.
    Expression open(int side);
    Expression reach(int side);
    Expression area(int side);

    /// Whether the true volumes of the cells differ. Means and inner products then weigh each cell by its
    /// own.
    bool is_weighted() const { return has_cut_cells || grid_.is_radial(); }
    /// What cut cells make of the area of an open face, and one over what they make of the cell's volume.
    Expression cut_face(int side) { return has_cut_cells ? find(Symbol::Kind::cut_face, side) : constant(1); }
    Expression per_cut_cell() { return has_cut_cells ? find(Symbol::Kind::per_cut_cell) : constant(1); }
    /// The same for radial coordinates, in the units of Grid::radial_weight().
    Expression radial_face(int side);
    Expression radial_cell();
    /// The first of those over the second.
    Expression radial_ratio(int side) { return side < 2 ? radial_face(side) / radial_cell() : constant(1); }
    /// One over the whole weight of a cell.
    Expression per_weight() { return per_cut_cell() / radial_cell(); }

    /// An operator along an axis, towards a side, or with a filter's multiplier as `b`. One that comes to
    /// nothing is left out.
    Expression make(Operator kind, Expression a, int detail = 0, Expression b = {});
    /// These two work in the series that suits the operand: sines along an axis where it is odd.
    Expression laplacian(Expression a) { return make(Operator::laplacian, a, static_cast<int>(odd_axes(a))); }
    Expression filter(Expression a, Expression g) {
        return make(Operator::filter, a, static_cast<int>(odd_axes(a)), g);
    }
    /// Solves the latest of `problems`. Returns each component.
    std::vector<Expression> solve(const std::vector<Expression>& right,
                                  const std::vector<Expression>& products,
                                  const std::vector<Expression>& preconditioned);
    /// A solve on stencils, which a multigrid preconditions.
    std::vector<Expression> solve_by_multigrid(const std::vector<Expression>& right,
                                               const std::vector<Expression>& products,
                                               const std::vector<MultigridBlock>& blocks);
    Expression list(const std::vector<Expression>& items);
    /// The same node with other operands; itself where it has none.
    Expression rebuilt(Expression node, Expression a, Expression b = {});

    bool depends(Expression node, unsigned on) const { return (facts(node).dependence & on) != 0; }
    /// The host can work it out.
    bool is_uniform(Expression node) const { return !depends(node, on_anything); }

    /// Whether it stays as it is, or the axes along which it changes its sign, when the box is mirrored.
    bool is_even(Expression node, int axis) const { return (facts(node).not_even >> axis & 1) == 0; }
    unsigned odd_axes(Expression node) const { return facts(node).odd & walls(); }

private:
    struct Facts {
        unsigned dependence = 0;
        unsigned not_even = 0;
        unsigned odd = 0;
    };

    std::vector<Expression> parts_of_solve(const std::vector<Expression>& right,
                                           const std::vector<Expression>& products,
                                           Expression preconditioner);
    Facts facts(Expression asked) const;
    Facts facts_of_symbol(const Symbol& symbol) const;
    Facts facts_of_operator(const Node& node) const;
    Facts facts_of_operation(const Node& node) const;

    Grid grid_;
    bool masked_;
    int order_;
    int fields_;
    std::vector<Symbol> symbols_;
    std::array<int, 3> spacing_{};
    std::array<int, 3> per_spacing_{};
    std::array<int, 3> first_coordinate_{};
    mutable std::vector<Facts> facts_;  ///< Of the nodes so far asked about, and all before them.
};

/// The graph of an expression of equations.
inline OperatorGraph& graph_of(Expression node) {
    return static_cast<OperatorGraph&>(*node.graph);
}

inline bool is_operator(Expression node) {
    return node.node().op == Op::nonlocal;
}

inline Operator kind_of(Expression node) {
    return static_cast<Operator>(node.node().symbol);
}

inline bool is_operator(Expression node, Operator kind) {
    return is_operator(node) && kind_of(node) == kind;
}

/// An operator's axis, side, odd axes or spectrum.
inline int detail_of(Expression node) {
    return static_cast<int>(node.node().value);
}

inline int axis_of(Expression derivative) {
    return detail_of(derivative) % 4;
}
inline unsigned ends_of(Expression derivative) {
    return detail_of(derivative) / 4;
}

/// A field, a direction, a trial, a solution or a label.
bool is_state_symbol(Expression node);

/// The first so many of a list.
std::vector<Expression> items_of(Expression list, std::size_t count);

inline bool is_of_family(Expression node, OperatorTraits::Family family) {
    return is_operator(node) && traits_of(kind_of(node)).family == family;
}

inline bool is_derivative(Expression node) {
    return is_of_family(node, OperatorTraits::Family::derivative);
}

/// A derivative, a Laplacian or a filter.
inline bool is_multiplier(Expression node) {
    return is_derivative(node) || is_operator(node, Operator::laplacian) ||
           is_operator(node, Operator::filter);
}

/// The offset of a slope along that axis, and that of a divergence or a Laplacian.
inline bool is_slope_offset(Expression node, int axis) {
    return is_operator(node, Operator::offset) && detail_of(node) == axis;
}
inline bool is_flux_offset(Expression node) {
    return is_operator(node, Operator::offset) && ends_of(node) != 0;
}

inline bool is_reduction(Expression node) {
    return is_of_family(node, OperatorTraits::Family::reduction);
}

}  // namespace spinodal

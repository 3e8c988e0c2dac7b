#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// Centred differences and means of order 2, 4, 6 or 8 along one axis, written with `shift` nodes. A value
/// lives in the cells or on the faces between them, and each face belongs to the cell below it. A value on a
/// closed face means nothing, and counts as 0 on its way to the cells.
///
/// Each is the formula of second order times a series in the second difference T. On a plain box the series
/// is multiplied out, and a wall is a mirror. In a mask, and along an axis whose walls give the fields a
/// slope, T is applied to the open faces alone. That is of second order at the edge, for any condition there.
///
/// divergence() is minus the adjoint of slope_on_faces(). So a flux conserves its field, and a gradient flow
/// lowers its discrete energy. Where the graph is weighted, that holds with the weights of its faces and
/// cells.
class Differences {
public:
    Differences(OperatorGraph& graph, int order, bool cuts_faces = true)
        : graph_(graph), order_(order), cuts_faces_(cuts_faces && graph.has_cut_cells) {}

    /// The same with whole faces, which a value on the edge of a mask needs for its second order.
    Differences uncut() const { return {graph_, order_, false}; }

    int order() const { return order_; }

    /// The value in the next cell on that side (2 × axis, + 1 for the upper one), or the cell's own where
    /// there is none.
    Expression neighbour(Expression a, int side) const;
    /// The value on the upper face where that is open, and else 0.
    Expression on_open_faces(Expression face, int axis) const;

    /// From the cells to the faces.
    Expression slope_on_faces(Expression a, int axis) const;
    Expression mean_on_faces(Expression a, int axis) const;
    /// From the faces to the cells.
    Expression divergence(Expression face, int axis) const;
    Expression mean_in_cells(Expression face, int axis) const;
    /// A mean whose integral over the cells is that over the faces.
    Expression share_in_cells(Expression face, int axis) const;
    /// From the cells to the cells.
    Expression slope_in_cells(Expression a, int axis) const;
    Expression second_derivative(Expression a, int axis) const;

private:
    using Series = std::array<double, 4>;

    bool stops_at_edges(int axis) const;
    Expression cut_face(int side) const { return cuts_faces_ ? graph_.cut_face(side) : graph_.constant(1); }
    Expression per_cut_cell() const { return cuts_faces_ ? graph_.per_cut_cell() : graph_.constant(1); }
    /// The weight of the radius on the upper face along an axis, and of that in the cell. They cancel along
    /// y.
    std::pair<Expression, Expression> radial(int axis) const;
    /// The weights of a series that is multiplied out, from the centre on, and two zeros.
    std::vector<double> weights(const Series& series, int axis) const;
    /// A series that is not multiplied out, applied to the open faces.
    Expression corrected(const Series& series, Expression face, int axis) const;
    /// Σ w (value(j) + sign · value(1 − j)), over the pairs of points around the place of the result.
    Expression paired(const Series& series, int axis, int sign,
                      const std::function<Expression(int)>& value) const;
    Expression to_faces(const Series& series, Expression a, int axis, int sign) const;
    Expression to_cells(const Series& series, Expression face, int axis, int sign) const;
    Expression shifted(Expression a, Shift shift) const;
    /// The next cell's value less this one's, or 0 across a closed face.
    Expression rise(Expression a, int side) const;

    OperatorGraph& graph_;
    int order_;
    bool cuts_faces_;
};

/// A multiplier in k as the graph's stencils have it. Those of second order see 2 sin(kΔ/2)/Δ for k.
Expression stencil_symbol(Expression symbol);

}  // namespace spinodal

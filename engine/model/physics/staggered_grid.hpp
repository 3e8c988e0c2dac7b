#pragma once

#include "engine/model/physics/fluid.hpp"

namespace spinodal {

/// The staggered grid of Harlow and Welch (Phys. Fluids 8, 1965), with the walls of a fluid. A cell keeps the
/// pressure, the velocity across each of its upper faces, and the shear at its upper corners. A side is twice
/// its axis, plus 1 for the upper one.
class StaggeredGrid {
public:
    StaggeredGrid(OperatorGraph& graph, const std::array<FluidWall, Wall::names.size()>& walls)
        : graph_(graph), walls_(walls) {}

    Expression open(int axis, int end) const { return graph_.open(2 * axis + end); }
    /// The next cell's value, or this one's where there is none; and the value below, or 0.
    Expression above(Expression a, int axis) const {
        return graph_.make(Operator::neighbour, a, 2 * axis + 1);
    }
    Expression below(Expression a, int axis) const {
        return open(axis, 0) * graph_.make(Operator::neighbour, a, 2 * axis);
    }
    /// The slope and the mean on the upper face.
    Expression rise(Expression a, int axis) const { return (above(a, axis) - a) / graph_.spacing(axis); }
    Expression on_face(Expression a, int axis) const {
        return graph_.depends(a, on_cell) ? 0.5 * (a + above(a, axis)) : a;
    }
    /// 1 where the corner between the upper face along i and that end along j has fluid all round.
    Expression is_inner(int i, int j, int end) const {
        return open(i, 1) * open(j, end) * above(open(j, end), i);
    }

    /// Whether the domain has a wall of that kind; and the number of a cell's faces on that side that lie on
    /// one.
    bool has(FluidWall::Kind kind) const;
    Expression meets_kind(FluidWall::Kind kind, int side) const;
    /// The number of a cell's faces that lie on open walls. Such a cell has no pressure.
    Expression open_faces() const;

    /// The velocity along a side's axis that the walls give to the closed face there.
    Expression through_wall(int side) const;
    /// For the velocity along i, at a corner on that side that touches a wall: what the wall has of it, and
    /// one over the distance to the wall, or to where the fluid would stand still if the wall slips.
    Expression along_wall(int i, int side) const;
    Expression grip(int i, int side) const;

private:
    bool exists(int wall) const {
        return wall == Wall::mask ? graph_.is_masked() : graph_.grid().wall.at(wall / 2);
    }
    /// A value for the wall that a corner on that side touches.
    Expression by_wall(int side, const std::function<Expression(const FluidWall&)>& value) const;

    OperatorGraph& graph_;
    std::array<FluidWall, Wall::names.size()> walls_;
};

}  // namespace spinodal

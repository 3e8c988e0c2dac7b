#include "engine/model/physics/staggered_grid.hpp"

#include "engine/compiler/lowering/finite_volumes.hpp"
#include "engine/model/physics/wall_terms.hpp"

namespace spinodal {

bool StaggeredGrid::has(FluidWall::Kind kind) const {
    for (int wall = 0; wall <= Wall::mask; ++wall) {
        if (exists(wall) && walls_.at(wall).kind == kind) return true;
    }
    return false;
}

Expression StaggeredGrid::meets_kind(FluidWall::Kind kind, int side) const {
    Expression sum = graph_.constant(0);
    for (const int wall : {side, Wall::mask}) {
        if (exists(wall) && walls_.at(wall).kind == kind) sum = sum + meets(graph_, wall, side);
    }
    return sum;
}

Expression StaggeredGrid::open_faces() const {
    Expression sum = graph_.constant(0);
    for (int side = 0; side < 2 * graph_.grid().axes; ++side)
        sum = sum + meets_kind(FluidWall::Kind::open, side);
    return sum;
}

Expression StaggeredGrid::through_wall(int side) const {
    Expression sum = graph_.constant(0);
    for (const int wall : {side, Wall::mask}) {
        if (const Expression speed = walls_.at(wall).velocity.at(side / 2); speed && exists(wall))
            sum = sum + meets(graph_, wall, side)
                            .with(Op::when, moved_by(speed, side / 2, graph_.constant(side % 2 - 0.5)));
    }
    return sum;
}

Expression StaggeredGrid::by_wall(int side, const std::function<Expression(const FluidWall&)>& value) const {
    const Expression of_box = value(walls_.at(side));
    if (!graph_.is_masked()) return of_box;
    const Expression of_mask = value(walls_.at(Wall::mask));
    const Expression on_box = meets(graph_, side, side);
    return of_box == of_mask ? of_mask : on_box.with(Op::when, of_box) + (1 - on_box).with(Op::when, of_mask);
}

Expression StaggeredGrid::along_wall(int i, int side) const {
    return by_wall(side, [&](const FluidWall& wall) {
        if (!wall.velocity.at(i)) return graph_.constant(0);
        const Expression way = (side % 2 == 0 ? -1 : 1) * on_face(graph_.reach(side), i);
        return moved_by(moved_by(wall.velocity.at(i), i, graph_.constant(0.5)), side / 2, way);
    });
}

/// Where no wall holds the fluid, one that slips has a slip length of a thousand boxes, so that any force has
/// a flow.
Expression StaggeredGrid::grip(int i, int side) const {
    const double slip_length = 1000 * static_cast<double>(graph_.grid().size.at(side / 2));
    const Expression way = on_face(graph_.reach(side), i);
    return by_wall(side,
                   [&](const FluidWall& wall) {
                       if (wall.kind == FluidWall::Kind::sticks) return 1 / way;
                       return has(FluidWall::Kind::sticks) ? graph_.constant(0) : 1 / (slip_length + way);
                   }) /
           graph_.spacing(side / 2);
}

}  // namespace spinodal

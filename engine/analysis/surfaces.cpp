#include "engine/analysis/surfaces.hpp"

#include <bit>
#include <cmath>
#include <map>

namespace spinodal {
namespace {

/// A cube's corners have a bit for each axis. An edge is its lower corner and its axis.
using CubeEdge = std::pair<int, int>;
using Loop = std::vector<CubeEdge>;

/// The outlines in which the surface cuts a cube whose corners with these bits are in the phase. On each
/// face, a line cuts off each row of such corners, so that two on a diagonal stay apart, and both cubes of a
/// face agree.
std::vector<Loop> loops_in_cube(int inside) {
    const auto is_in = [&](int corner) { return (inside >> corner & 1) != 0; };
    const auto edge = [](int a, int b) { return CubeEdge(a & b, (a ^ b) >> 1); };
    std::map<CubeEdge, CubeEdge> next;
    for (int face = 0; face < 6; ++face) {
        const int base = face % 2 << face / 2;
        const int u = 1 << (face / 2 + 1) % 3;
        const int v = 1 << (face / 2 + 2) % 3;
        std::array round{base, base | u, base | u | v, base | v};
        if (base == 0) std::ranges::reverse(round);
        const auto corner = [&](int i) { return round.at(i % 4); };
        for (int i = 0; i < 4; ++i) {
            if (is_in(corner(i)) || !is_in(corner(i + 1))) continue;
            int last = i + 1;
            while (is_in(corner(last + 1))) ++last;
            next[edge(corner(i), corner(i + 1))] = edge(corner(last), corner(last + 1));
        }
    }
    std::vector<Loop> loops;
    while (!next.empty()) {
        Loop& loop = loops.emplace_back();
        for (auto link = next.extract(next.begin()); link; link = next.extract(link.mapped()))
            loop.push_back(link.key());
    }
    return loops;
}

/// A plane of corners across one axis. Without a point, it lies beyond the box.
struct Station {
    double place;
    std::optional<std::size_t> point;
};

/// They span the whole box: round to the first point again, or on to the walls with no slope.
std::vector<Station> stations_along(const Grid& grid, int axis, bool is_closed) {
    const std::size_t points = grid.size.at(axis);
    const bool wall = grid.wall.at(axis);
    const double low = grid.origin.at(axis);
    const double high = low + grid.length.at(axis);
    std::vector<Station> stations;
    if (wall) stations.push_back({low, 0});
    for (std::size_t i = 0; i < points; ++i) stations.push_back({grid.coordinate(axis, i), i});
    stations.push_back({high, wall ? points - 1 : 0});
    if (!is_closed) return stations;
    // A cap lies midway between two stations that are just apart, so that no triangle shrinks to a line.
    const double gap = grid.spacing(axis) / 100;
    stations.front().place += gap;
    stations.back().place -= gap;
    stations.insert(stations.begin(), {low - gap, {}});
    stations.push_back({high + gap, {}});
    return stations;
}

struct Cube {
    std::array<Vertex, 2> ends{};  ///< Its first corner and its last.
    std::array<double, 8> values{};

    Vertex crossing(CubeEdge edge, double level) const {
        const auto [corner, axis] = edge;
        const double from = values.at(corner);
        const double share = (level - from) / (values.at(corner | 1 << axis) - from);
        Vertex vertex{ends.at(corner & 1)[0], ends.at(corner >> 1 & 1)[1], ends.at(corner >> 2)[2]};
        vertex.at(axis) = std::lerp(ends[0].at(axis), ends[1].at(axis),
                                    std::isnan(share) ? 0.5 : std::clamp(share, 0.001, 0.999));
        return vertex;
    }

    /// A long outline may cross a face twice, and a fan from one of its corners could then lie in that face.
    void cover(const Loop& loop, double level, const std::function<void(const Triangle&)>& take) const {
        const std::size_t count = loop.size();
        std::array<Vertex, 12> outline{};
        Vertex middle{};
        for (std::size_t i = 0; i < count; ++i) {
            outline.at(i) = crossing(loop[i], level);
            for (int axis = 0; axis < 3; ++axis)
                middle.at(axis) += outline.at(i).at(axis) / static_cast<double>(count);
        }
        const std::size_t spared = count < 6 ? 1 : 0;
        for (std::size_t i = spared; i < count - spared; ++i)
            take({spared > 0 ? outline[0] : middle, outline.at(i), outline.at((i + 1) % count)});
    }
};

void march(const FieldValues& field, Phase phase, bool is_closed,
           const std::function<void(const Triangle&)>& take) {
    static const auto loops = [] {
        std::array<std::vector<Loop>, 256> all;
        for (int inside = 0; inside < 256; ++inside) all.at(inside) = loops_in_cube(inside);
        return all;
    }();
    const Size3 size = field.grid.size;
    const std::vector<Station> xs = stations_along(field.grid, 0, is_closed);
    const std::vector<Station> ys = stations_along(field.grid, 1, is_closed);
    const std::vector<Station> zs = stations_along(field.grid, 2, is_closed);
    const auto visit = [&](std::size_t i, std::size_t j, std::size_t k) {
        Cube cube{
            {{{xs[i].place, ys[j].place, zs[k].place}, {xs[i + 1].place, ys[j + 1].place, zs[k + 1].place}}}};
        int inside = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const auto& x = xs[i + (corner & 1)].point;
            const auto& y = ys[j + (corner >> 1 & 1)].point;
            const auto& z = zs[k + (corner >> 2)].point;
            const double value = x && y && z ? field.values[(*z * size[1] + *y) * size[0] + *x] : NAN;
            if (std::isnan(value) && !is_closed) return;
            cube.values.at(corner) = value;
            inside |= phase.holds(value) ? 1 << corner : 0;
        }
        for (const Loop& loop : loops.at(inside)) cube.cover(loop, phase.level, take);
    };
    for (std::size_t k = 0; k + 1 < zs.size(); ++k) {
        for (std::size_t j = 0; j + 1 < ys.size(); ++j) {
            for (std::size_t i = 0; i + 1 < xs.size(); ++i) visit(i, j, k);
        }
    }
}

}  // namespace

Vertex normal_of(const Triangle& triangle) {
    const auto side = [&](int corner, int axis) {
        return triangle.at(corner).at(axis % 3) - triangle[0].at(axis % 3);
    };
    Vertex normal{};
    for (int axis = 0; axis < 3; ++axis)
        normal.at(axis) = side(1, axis + 1) * side(2, axis + 2) - side(1, axis + 2) * side(2, axis + 1);
    return normal;
}

void closed_surface(const FieldValues& field, Phase phase, const std::function<void(const Triangle&)>& take) {
    march(field, phase, true, take);
}

double interface_area(const FieldValues& field, Phase phase) {
    double area = 0;
    march(field, phase, false, [&](const Triangle& triangle) {
        const auto [x, y, z] = normal_of(triangle);
        area += std::hypot(x, y, z) / 2;
    });
    return area;
}

std::int64_t euler_characteristic(const FieldValues& field, Phase phase) {
    // Each cell counts the point, the edges, the squares and the cube that start at it and lie in the phase.
    // Such a shape is one of fewer axes, and its copy at the next cell along one more axis.
    const Grid& grid = field.grid;
    std::vector<std::vector<bool>> shapes(1);
    for (const double value : field.values) shapes[0].push_back(phase.holds(value));
    for (int axis = 0; axis < grid.axes; ++axis) {
        for (std::size_t fewer = 0; fewer < std::size_t{1} << axis; ++fewer) {
            std::vector<bool> longer(grid.cells());
            for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
                if (!shapes[fewer][cell]) continue;
                const std::optional<std::size_t> next = grid.neighbour(cell, axis);
                longer[cell] = next && shapes[fewer][*next];
            }
            shapes.push_back(std::move(longer));
        }
    }
    std::int64_t sum = 0;
    for (std::size_t axes = 0; axes < shapes.size(); ++axes)
        sum += (std::popcount(axes) % 2 == 0 ? 1 : -1) *
               std::count(shapes[axes].begin(), shapes[axes].end(), true);
    return sum;
}

double shape_figure(const std::string& name, const FieldValues& field, const Droplets& droplets,
                    const std::string& phase) {
    const Phase chosen{droplets.threshold, phase != "low"};
    if (name == "droplets") return static_cast<double>(droplets.volumes.size());
    if (name == "interface_area") return droplets.is_uniform ? 0 : interface_area(field, chosen);
    if (droplets.is_uniform) return NAN;
    if (name == "phase_fraction")
        return chosen.above == droplets.above ? droplets.fraction : 1 - droplets.fraction;
    return static_cast<double>(euler_characteristic(field, chosen));
}

}  // namespace spinodal

#include "engine/analysis/surfaces.hpp"
#include "engine/device/compute/plain_buffers.hpp"
#include "engine/support/error.hpp"

#include <bit>
#include <cmath>
#include <map>
#include <numeric>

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

constexpr const char* surface_path = "kernels/analysis/surface.cl";

const std::vector<std::uint8_t>& outline_table() {
    static const std::vector<std::uint8_t> table = [] {
        constexpr int closes = 32;
        std::vector<std::uint8_t> all;
        for (int inside = 0; inside < 256; ++inside) {
            std::size_t triangles = 0;
            for (const Loop& loop : loops_in_cube(inside)) {
                for (const auto& [corner, axis] : loop) all.push_back(4 * corner + axis);
                all.back() += closes;
                triangles += loop.size() < 6 ? loop.size() - 2 : loop.size();
            }
            all.resize(16 * inside + 15, 255);
            all.push_back(triangles);
        }
        return all;
    }();
    return table;
}

/// The tables of the kernels. For an area, the places start at 0 and are in units of the spacing along x.
class CubeLattice {
public:
    CubeLattice(const DeviceField& field, Phase phase, bool is_closed)
        : field_(field), phase_(phase), outlines_(uploaded(field.queue(), outline_table())) {
        const Grid& grid = field.grid();
        std::vector<int> points;
        std::vector<double> places;
        for (int axis = 0; axis < 3; ++axis) {
            for (const auto& [place, point] : stations_along(grid, axis, is_closed)) {
                ++counts_.at(axis);
                points.push_back(point ? static_cast<int>(*point) : -1);
                places.push_back(is_closed ? place
                                           : (place - grid.origin.at(axis)) /
                                                 (axis < grid.axes ? grid.spacing(0) : 1));
            }
        }
        points_ = uploaded(field.queue(), points);
        places_.emplace(field.queue(), field.precision(), places.size()).write(places);
    }

    std::size_t rows() const { return static_cast<std::size_t>(counts_[1] - 1) * (counts_[2] - 1); }
    Kernel& kernel(const char* name) const {
        return field_.kernel(surface_path, name)
            .bind_from(3, box_of(field_.grid()), phase_.level, phase_.above ? 1 : 0, counts_, points_,
                       *places_, outlines_);
    }

private:
    const DeviceField& field_;
    Phase phase_;
    Int4 counts_{};
    Memory outlines_;
    Memory points_;
    std::optional<Buffer> places_;
};

}  // namespace

void prepare_shape_figures(Context& context, Precision precision) {
    for (const char* path : {surface_path, DeviceField::values_path})
        DeviceField::build(context, precision, path);
    Labelling::build(context);
}

Isosurface::Isosurface(const DeviceField& field, Phase phase) : field_(field), phase_(phase) {
    const CubeLattice cubes(field, phase, true);
    const Memory counts = room_for<std::uint32_t>(field.queue(), cubes.rows());
    cubes.kernel("count_triangles").bind(counts).run_items(cubes.rows());
    starts_ = read_items<std::uint32_t>(field.queue(), counts, cubes.rows());
    if (std::accumulate(starts_.begin(), starts_.end(), 0.0) > std::numeric_limits<std::uint32_t>::max())
        throw InputError(
            "The surface has more triangles than an STL file can hold. Smooth the field, or choose another "
            "view.level.");
    starts_.push_back(0);
    std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), std::uint32_t{0});
}

void Isosurface::read(const std::function<void(std::string_view)>& take) const {
    const CubeLattice cubes(field_, phase_, true);
    const Queue& queue = field_.queue();
    // A cube has at most 12 triangles, so any row fits.
    const std::size_t most = std::min<std::size_t>(
        triangle_count(), std::max<std::size_t>(1 << 21, 12 * (field_.grid().size[0] + 4)));
    const Memory starts = uploaded(queue, starts_);
    const Memory records = room_for<char>(queue, most * record_size);
    auto batch = zeros<std::string>(most * record_size);
    for (std::size_t first = 0, end = 0; starts_[first] < triangle_count(); first = end) {
        end = std::ranges::upper_bound(starts_, starts_[first] + most) - starts_.begin() - 1;
        cubes.kernel("store_triangles")
            .bind(records)
            .bind_last(starts, static_cast<int>(first), static_cast<int>(end))
            .run_items(end - first);
        const std::size_t bytes = (starts_[end] - starts_[first]) * record_size;
        queue.read(records, 0, std::as_writable_bytes(std::span(batch).first(bytes)));
        take({batch.data(), bytes});
    }
}

double interface_area(const DeviceField& field, Phase phase) {
    const CubeLattice cubes(field, phase, false);
    return field.totals(cubes.kernel("total_area"), cubes.rows())[0] *
           std::pow(field.grid().spacing(0), field.grid().axes - 1);
}

double shape_figure(const std::string& name, const DeviceField& field, const Droplets& droplets,
                    const std::string& phase) {
    const Phase chosen{droplets.threshold, phase != "low"};
    if (name == "droplets") return static_cast<double>(count_droplets(field, droplets));
    if (name == "interface_area") return droplets.is_uniform ? 0 : interface_area(field, chosen);
    if (droplets.is_uniform) return NAN;
    if (name == "phase_fraction")
        return chosen.above == droplets.above ? droplets.fraction : 1 - droplets.fraction;
    return static_cast<double>(euler_characteristic(field, chosen));
}

}  // namespace spinodal

#include "engine/io/raster/orientations.hpp"

#include <Eigen/Geometry>
#include <algorithm>
#include <numbers>

namespace spinodal {
namespace {

using Rotation = Eigen::Quaterniond;

Rotation turn(double angle, const Eigen::Vector3d& axis) {
    return Rotation(Eigen::AngleAxisd(angle, axis.normalized()));
}

/// Whether a rotation lies within that angle of one of those.
bool is_near_one(const Rotation& rotation, const std::vector<Rotation>& others, double angle) {
    const double least = std::cos(angle / 2);
    return std::ranges::any_of(others,
                               [&](const Rotation& other) { return std::abs(rotation.dot(other)) > least; });
}

std::vector<Rotation> group_of(const LatticeSymmetry& symmetry) {
    using std::numbers::pi;
    std::vector generators{turn(2 * pi / symmetry.fold, {0, 0, 1})};
    if (symmetry.has_dyads) generators.push_back(turn(pi, {1, 0, 0}));
    if (symmetry.has_triads) generators.push_back(turn(2 * pi / 3, {1, 1, 1}));
    std::vector group{Rotation::Identity()};
    for (std::size_t i = 0; i < group.size(); ++i) {
        for (const Rotation& generator : generators) {
            if (const Rotation product = group[i] * generator; !is_near_one(product, group, 0.01))
                group.push_back(product);
        }
    }
    return group;
}

}  // namespace

std::vector<double> grains_among(std::span<const Orientation> points, std::size_t width,
                                 std::span<const LatticeSymmetry> symmetries) {
    constexpr double least_boundary = 5 * std::numbers::pi / 180;
    std::vector<std::vector<Rotation>> groups;
    std::ranges::transform(symmetries, std::back_inserter(groups), group_of);
    std::vector<Rotation> rotations;
    std::ranges::transform(points, std::back_inserter(rotations), [](const Orientation& point) {
        return turn(point.angles[0], {0, 0, 1}) * turn(point.angles[1], {1, 0, 0}) *
               turn(point.angles[2], {0, 0, 1});
    });

    std::vector<double> grains(points.size());
    double count = 0;
    for (std::size_t seed = 0; seed < points.size(); ++seed) {
        const int phase = points[seed].phase;
        if (phase == 0 || grains[seed] != 0) continue;
        grains[seed] = ++count;
        for (std::vector front{seed}; !front.empty();) {
            const std::size_t here = front.back();
            front.pop_back();
            // One before the first row wraps round, and so lies beyond the last.
            for (const std::size_t next : {here - width, here + width, here - (here % width > 0 ? 1 : 0),
                                           here + ((here + 1) % width > 0 ? 1 : 0)}) {
                if (next >= points.size() || grains[next] != 0 || points[next].phase != phase ||
                    !is_near_one(rotations[here].conjugate() * rotations[next], groups.at(phase - 1),
                                 least_boundary))
                    continue;
                grains[next] = count;
                front.push_back(next);
            }
        }
    }
    return grains;
}

}  // namespace spinodal

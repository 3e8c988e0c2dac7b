#include "engine/run/starts/voronoi.hpp"
#include "engine/support/system/environment.hpp"
#include "engine/support/system/parallel.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <random>
#include <set>
#include <tuple>

namespace spinodal {
namespace {

using Place = std::array<double, 3>;
using Neighbours = std::vector<std::set<int>>;

/// Each seed claims the cells in a box around it. The boxes grow until they hold every cell's nearest seed.
/// The cells are those of the slab and of the plane after it.
std::vector<int> nearest_seeds(const Grid& grid, const Slab& slab, const std::vector<Place>& seeds) {
    const Grid part = slab.with_next_plane(grid);
    std::vector<int> nearest(part.cells());
    std::vector<float> squares(part.cells(), INFINITY);
    double reach = std::pow(grid.volume() / static_cast<double>(seeds.size()), 1.0 / grid.axes);
    do {
        reach *= 1.6;
        // Each core takes some planes.
        const int last = grid.axes - 1;
        const std::size_t share =
            std::max(part.size.at(last) / usable_cores(), (part.size.at(last) << 16) / part.cells()) + 1;
        in_parallel(part.size.at(last), share, [&](std::size_t first, std::size_t end) {
            for (int seed = 0; seed < std::ssize(seeds); ++seed) {
                // Along each axis: the points within reach, and the squares of their distances.
                std::array<std::vector<std::pair<std::size_t, double>>, 3> lines{{{}, {}, {}}};
                for (int axis = 2; axis >= 0 && (axis >= last || !lines.at(last).empty()); --axis) {
                    const auto points = static_cast<long>(grid.size.at(axis));
                    const double centre =
                        axis < grid.axes
                            ? (seeds[seed].at(axis) - grid.coordinate(axis, 0)) / grid.spacing(axis)
                            : 0;
                    const long most =
                        axis < grid.axes ? std::min(std::lround(reach / grid.spacing(axis)) + 1, points) : 0;
                    for (long i = std::lround(centre) - most; i <= std::lround(centre) + most; ++i) {
                        if (grid.wall.at(axis) && (i < 0 || i >= points)) continue;
                        const long shifted =
                            i - (axis == grid.axes - 1 ? static_cast<long>(slab.planes.first) : 0);
                        for (auto own = static_cast<std::size_t>((shifted % points + points) % points);
                             own < part.size.at(axis); own += points)
                            if (axis != last || (own >= first && own < end))
                                lines.at(axis).emplace_back(
                                    own, std::pow((static_cast<double>(i) - centre) * grid.spacing(axis), 2));
                    }
                }
                for (const auto& [z, dz] : lines[2]) {
                    for (const auto& [y, dy] : lines[1]) {
                        for (const auto& [x, dx] : lines[0]) {
                            const std::size_t cell = (z * part.size[1] + y) * part.size[0] + x;
                            if (const auto square = static_cast<float>(dx + dy + dz); square < squares[cell])
                                std::tie(squares[cell], nearest[cell]) = std::pair(square, seed);
                        }
                    }
                }
            }
        });
    } while (std::ranges::max(squares) > reach * reach);
    return nearest;
}

/// Grains that touch, even at a corner, on any rank.
Neighbours neighbours_of(const Grid& grid, const std::vector<int>& grain_of, std::size_t grains,
                         const Communicator& communicator) {
    Neighbours found(grains);
    std::mutex mutex;
    in_parallel(grid.size[1] * grid.size[2], (1 << 16) / grid.size[0] + 1,
                [&](std::size_t row, std::size_t end) {
                    std::set<std::pair<int, int>> touching;
                    for (; row < end; ++row) {
                        std::array<std::size_t, 4> rows{row * grid.size[0]};
                        rows[1] = grid.neighbour(rows[0], 1).value_or(rows[0]);
                        for (const int i : {0, 1})
                            rows.at(2 + i) = grid.neighbour(rows.at(i), 2).value_or(rows.at(i));
                        std::array<int, 8> earlier{};
                        for (std::size_t x = 0; x < grid.size[0]; ++x) {
                            const std::size_t next = x + 1 < grid.size[0] ? x + 1 : grid.wall[0] ? x : 0;
                            std::array<int, 8> corner{};
                            for (std::size_t i = 0; i < corner.size(); ++i)
                                corner[i] = grain_of[rows[i / 2] + (i % 2 == 0 ? x : next)];
                            if (std::exchange(earlier, corner) == corner) continue;
                            for (const int a : corner) {
                                for (const int b : corner) {
                                    if (a >= 0 && a < b) touching.emplace(a, b);
                                }
                            }
                        }
                    }
                    const std::scoped_lock lock(mutex);
                    for (const auto& [a, b] : touching) {
                        found[a].insert(b);
                        found[b].insert(a);
                    }
                });
    std::vector<double> pairs;
    for (std::size_t grain = 0; grain < grains; ++grain) {
        for (const int other : found[grain])
            pairs.insert(pairs.end(), {static_cast<double>(grain), static_cast<double>(other)});
    }
    pairs = communicator.joined(std::move(pairs));
    for (std::size_t i = 0; i < pairs.size(); i += 2)
        found[static_cast<std::size_t>(pairs[i])].insert(static_cast<int>(pairs[i + 1]));
    return found;
}

/// Each grain in turn takes the member with the fewest grains beside it, then two steps away, and then at
/// all. A grain that still has a twin beside it chooses again, by lot among equals, until none is left or
/// there is no hope.
std::vector<int> coloured(const Neighbours& neighbours, int members) {
    std::vector<int> member_of(neighbours.size(), -1);
    std::vector<std::size_t> sizes(members);
    std::minstd_rand lots;  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same on every run.
    const std::size_t sweeps = std::clamp<std::size_t>(2'000'000 / neighbours.size(), 3, 2000);
    for (std::size_t sweep = 0, clashes = 1; clashes > 0 && sweep < sweeps; ++sweep) {
        clashes = 0;
        for (std::size_t grain = 0; grain < neighbours.size(); ++grain) {
            const auto is_twin = [&](int other) { return member_of[other] == member_of[grain]; };
            if (sweep > 0 && std::ranges::none_of(neighbours[grain], is_twin)) continue;
            std::vector<std::array<std::size_t, 3>> costs(members);
            for (int member = 0; member < members; ++member)
                costs[member][2] = sweep == 0 ? sizes[member] : lots();
            for (const int other : neighbours[grain]) {
                if (member_of[other] >= 0) ++costs[member_of[other]][0];
                for (const int further : neighbours[other]) {
                    if (sweep == 0 && member_of[further] >= 0) ++costs[member_of[further]][1];
                }
            }
            // Now and then a worse choice leads out of a dead end.
            const bool wanders = sweep > 0 && sweep + 50 < sweeps && lots() % 20 == 0;
            member_of[grain] = static_cast<int>(wanders ? lots() % members
                                                        : std::ranges::min_element(costs) - costs.begin());
            ++sizes[member_of[grain]];
            clashes += costs[member_of[grain]][0];
        }
    }
    return member_of;
}

std::vector<int> shared_out(const Grid& grid, std::vector<int> grain_of, std::size_t grains, int members,
                            const Communicator& communicator) {
    if (std::cmp_less_equal(grains, members)) return grain_of;
    const std::vector<int> member_of = coloured(neighbours_of(grid, grain_of, grains, communicator), members);
    for (int& grain : grain_of) grain = grain < 0 ? grain : member_of[grain];
    return grain_of;
}

}  // namespace

std::vector<int> voronoi_members(const Grid& grid, const std::vector<Place>& seeds, int members,
                                 const Communicator& communicator) {
    const Slab slab(grid, communicator);
    std::vector<int> owners = shared_out(slab.with_next_plane(grid), nearest_seeds(grid, slab, seeds),
                                         seeds.size(), members, communicator);
    owners.resize(slab.cells().count);
    return owners;
}

std::vector<int> members_of_grains(const Grid& grid, std::vector<int> grain_of, std::size_t grains,
                                   int members) {
    return shared_out(grid, std::move(grain_of), grains, members, {});
}

}  // namespace spinodal

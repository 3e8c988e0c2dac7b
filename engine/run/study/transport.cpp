#include "engine/run/study/transport.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/device/shapes/labelling.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/run/simulation/simulation.hpp"

namespace spinodal {
namespace {

/// A byte for each cell, which is 1 in the pores that join both ends. In a sample that repeats, that is all
/// of them.
std::string through_pores(Context& context, const Pores& pores) {
    const Grid& grid = pores.grid;
    if (!grid.wall.at(pores.axis)) return {pores.inside.begin(), pores.inside.end()};
    const std::vector<int> pieces = pieces_of(context, grid, pores.inside);
    const std::size_t stride =
        std::array{std::size_t{1}, grid.size[0], grid.size[0] * grid.size[1]}.at(pores.axis);
    const std::size_t points = grid.size.at(pores.axis);
    std::vector<unsigned> ends(std::ranges::max(pieces) + 2);
    for (std::size_t block = 0; block < pieces.size(); block += stride * points) {
        for (std::size_t cell = block; cell < block + stride; ++cell) {
            ends[pieces[cell] + 1] |= low_end;
            ends[pieces[cell + stride * (points - 1)] + 1] |= high_end;
        }
    }
    std::string kept(pieces.size(), 0);
    std::ranges::transform(pieces, kept.begin(), [&](int piece) {
        return static_cast<char>(piece >= 0 && ends[piece + 1] == both_ends);
    });
    return kept;
}

/// The mean over the whole sample of the only measure of a steady problem in the pores, where a cell is 1
/// long in x.
double measured(const std::shared_ptr<Context>& context, const Pores& pores, const std::string& problem) {
    const Grid& grid = pores.grid;
    auto bytes = std::make_shared<const std::string>(through_pores(*context, pores));
    const double share =
        static_cast<double>(std::ranges::count(*bytes, 1)) / static_cast<double>(grid.cells());
    if (share == 0) return 0;
    std::vector<double> lengths;
    std::vector<const char*> boundary;
    for (int axis = 0; axis < grid.axes; ++axis) {
        lengths.push_back(grid.length.at(axis) / grid.spacing(0));
        boundary.push_back(grid.wall.at(axis) ? "'no-flux'" : "'periodic'");
    }
    const std::string text = fmt::format(
        "fft.precision = 'single'\n{3}\n[grid]\nsize = [{0}]\nlength = [{1}]\nboundary = [{2}]\nmask = {{ "
        "file = 'pores.raw', size = [{0}] }}",
        fmt::join(grid.size.begin(), grid.size.begin() + grid.axes, ", "), fmt::join(lengths, ", "),
        fmt::join(boundary, ", "), problem);
    Simulation simulation(context,
                          read_scenario(text, "the pores", {}, {}, {{"grid.mask", {std::move(bytes)}}}));
    return share * simulation.full_sample().measures.at(0).value;
}

}  // namespace

double relative_conductivity(const std::shared_ptr<Context>& context, Pores pores) {
    pores.grid.wall.at(pores.axis) = true;
    return measured(
        context, pores,
        fmt::format("fields.u = {{ solve = 'lap(u) = 0', walls = {{ {0}_low = {{ value = {1} }}, {0}_high = "
                    "{{ value = -{1} }} }} }}\n"
                    "measures.current = '-d{0}(u)'",
                    "xyz"[pores.axis], pores.grid.length.at(pores.axis) / pores.grid.spacing(0) / 2));
}

double permeability(const std::shared_ptr<Context>& context, const Pores& pores) {
    const Grid& grid = pores.grid;
    if (std::ranges::count(pores.inside, 0) == 0)
        throw InputError("It has no solid, so its permeability has no bound.");
    std::vector<int> force(3);
    force[pores.axis] = 1;
    std::string walls = "mask = 'no-slip'";
    for (int wall = 0; wall < 2 * grid.axes; ++wall) {
        if (grid.wall.at(wall / 2))
            walls +=
                fmt::format(", {} = '{}'", Wall::names.at(wall), wall / 2 == pores.axis ? "open" : "slip");
    }
    const double speed =
        measured(context, pores,
                 fmt::format("flow = {{ force = 'vector({})', walls = {{ {} }} }}\nmeasures.speed = 'v{}'",
                             fmt::join(force, ", "), walls, "xyz"[pores.axis]));
    return speed * grid.spacing(0) * grid.spacing(0);
}

}  // namespace spinodal

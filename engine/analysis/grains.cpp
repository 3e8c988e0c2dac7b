#include "engine/analysis/grains.hpp"

#include <cmath>
#include <set>

#include "engine/analysis/morphology.hpp"
#include "engine/device/sparse/pieces.hpp"

namespace spinodal {
namespace {

/// Cells of one owner that share only a corner are joined too, or the tip of a thin grain would count as
/// another. Returns the piece of each cell, counted from 1, or 0 without an owner.
std::vector<std::uint32_t> pieces_of(const Grid& grid, const std::vector<float>& owners,
                                     std::uint32_t& count) {
    Pieces<std::uint32_t> pieces(grid.cells() + 1);
    for (std::size_t cell = 0; cell < grid.cells(); ++cell) {
        if (owners[cell] == 0) pieces.join(0, cell + 1);
        std::array<std::size_t, 8> block{cell};
        std::size_t size = 1;
        for (int axis = 0; axis < grid.axes; ++axis, size *= 2) {
            for (std::size_t i = 0; i < size; ++i)
                block.at(size + i) = grid.neighbour(block.at(i), axis).value_or(block.at(i));
        }
        for (std::size_t i = 0; i < size; ++i) {
            const float owner = owners[block.at(i)];
            std::size_t first = 0;
            while (owners[block.at(first)] != owner) ++first;
            if (owner != 0 && first < i) pieces.join(block.at(first) + 1, block.at(i) + 1);
        }
    }
    std::vector<std::uint32_t> piece_of = std::move(pieces).numbered(count);
    piece_of.erase(piece_of.begin());
    return piece_of;
}

}  // namespace

GrainCounter::GrainCounter(const Pipeline& pipeline)
    : pipeline_(pipeline),
      find_owners_(pipeline.kernel(pipeline.build("kernels/analysis/owners.cl"), "find_owners")),
      owners_(pipeline.queue(), Precision::fp32, pipeline.cells()) {}

/// Each slab finds its pieces together with the first plane of the next, and those then join up across it.
std::vector<double> GrainCounter::volumes(const Buffer& fields, int first, int count, double largest) {
    const Communicator& communicator = pipeline_.communicator();
    const std::size_t cells = pipeline_.cells();
    const auto owners_above = [&](double least) {
        find_owners_.bind(owners_, fields, first, count, least).run_items(cells);
        return std::get<std::vector<float>>(owners_.read_exactly());
    };
    const auto next_plane = [&](const auto& values) {
        return communicator.from_next(
            {values.begin(), values.begin() + static_cast<std::ptrdiff_t>(pipeline_.slab().plane_cells)});
    };
    const Grid reach = pipeline_.slab().with_next_plane(pipeline_.grid());
    std::vector<float> owners = owners_above(largest / 4);
    std::ranges::copy(next_plane(owners), std::back_inserter(owners));
    std::uint32_t own_count = 0;
    const std::vector<std::uint32_t> piece_of = pieces_of(reach, owners, own_count);

    const std::vector<float> cores = owners_above(largest / 2);
    std::vector<double> sizes(std::size_t{2} * own_count);  // The cells of each piece, and those of its core.
    for (std::size_t cell = 0; cell < cells; ++cell) {
        sizes[std::size_t{2} * piece_of[cell]] += 1;
        sizes[std::size_t{2} * piece_of[cell] + 1] += cores[cell] != 0 ? 1 : 0;
    }
    std::vector<double> starts = communicator.gathered({static_cast<double>(own_count)});
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0.0);
    std::set<std::array<double, 2>> links;
    const std::vector<double> beyond = next_plane(piece_of);
    for (std::size_t cell = cells; cell < reach.cells(); ++cell)
        links.insert({starts[communicator.rank()] + piece_of[cell],
                      starts[(communicator.rank() + 1) % communicator.size()] + beyond[cell - cells]});
    std::vector<double> ends;
    for (const auto& link : links) ends.insert(ends.end(), link.begin(), link.end());

    sizes = communicator.joined(std::move(sizes));
    ends = communicator.joined(std::move(ends));
    Pieces<std::size_t> grains(sizes.size() / 2);
    for (std::size_t i = 0; i < ends.size(); i += 2)
        grains.join(static_cast<std::size_t>(ends[i]), static_cast<std::size_t>(ends[i + 1]));
    std::size_t grain_count = 0;
    const std::vector<std::size_t> grain_of = std::move(grains).numbered(grain_count);
    std::vector<std::array<double, 2>> totals(grain_count);
    for (std::size_t i = 0; i < sizes.size(); ++i) totals[grain_of[i / 2]].at(i % 2) += sizes[i];
    std::vector<double> found;
    for (const auto& [all, in_core] : totals) {
        if (in_core > 0)
            found.push_back(all * pipeline_.grid().volume() / static_cast<double>(pipeline_.grid().cells()));
    }
    return found;
}

std::vector<Measure> GrainCounter::measures(const Scenario& scenario, const Buffer& fields,
                                            const Sample& sample) {
    const std::vector<std::string> names = scenario.grain_columns();
    const std::vector<RunField> all = scenario.run_fields();
    std::vector<Measure> found;
    for (int first = 0; first < std::ssize(all); ++first) {
        if (all[first].number != 1) continue;
        const auto count = static_cast<int>(*all[first].family->count);
        const double largest =
            std::ranges::max(std::span(sample.fields).subspan(first, count), {}, &FieldFigures::max).max;
        std::vector<double> radii =
            largest > 0 ? volumes(fields, first, count, largest) : std::vector<double>();
        const auto grains = static_cast<double>(radii.size());
        double mean = 0;
        double variance = 0;
        for (double& radius : radii) mean += (radius = radius_of(radius, pipeline_.grid().axes)) / grains;
        for (const double radius : radii) variance += std::pow(radius - mean, 2) / grains;
        for (const double value : {grains, mean, std::sqrt(variance)})
            found.push_back({names[found.size()], value});
    }
    return found;
}

}  // namespace spinodal

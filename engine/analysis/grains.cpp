#include "engine/analysis/grains.hpp"

#include <cmath>

#include "engine/analysis/morphology.hpp"
#include "engine/sparse/pieces.hpp"

namespace spinodal {

GrainCounter::GrainCounter(const Pipeline& pipeline)
    : grid_(pipeline.grid()),
      find_owners_(pipeline.kernel(pipeline.build("kernels/analysis/owners.cl"), "find_owners")),
      owners_(pipeline.queue(), Precision::fp32, grid_.cells()) {}

std::vector<double> GrainCounter::volumes(const Buffer& fields, int first, int count, double largest) {
    const auto owners_above = [&](double least) {
        find_owners_.bind(owners_, fields, first, count, least).run_items(grid_.cells());
        return std::get<std::vector<float>>(owners_.read_exactly());
    };
    const std::vector<float> owners = owners_above(largest / 4);
    const std::vector<float> cores = owners_above(largest / 2);
    Pieces<std::uint32_t> pieces(grid_.cells());
    // Cells that share only a corner are joined too, or the tip of a thin grain would count as another.
    for (std::size_t cell = 0; cell < grid_.cells(); ++cell) {
        std::array<std::size_t, 8> block{cell};
        std::size_t size = 1;
        for (int axis = 0; axis < grid_.axes; ++axis, size *= 2) {
            for (std::size_t i = 0; i < size; ++i)
                block.at(size + i) = grid_.neighbour(block.at(i), axis).value_or(block.at(i));
        }
        for (std::size_t i = 0; i < size; ++i) {
            const float owner = owners[block.at(i)];
            std::size_t first = 0;
            while (owners[block.at(first)] != owner) ++first;
            if (owner != 0 && first < i) pieces.join(block.at(first), block.at(i));
        }
    }
    std::uint32_t piece_count = 0;
    const std::vector<std::uint32_t> piece_of = std::move(pieces).numbered(piece_count);
    std::vector<double> found(piece_count);
    std::vector<bool> has_core(piece_count);
    for (std::size_t cell = 0; cell < grid_.cells(); ++cell) {
        if (cores[cell] != 0) has_core[piece_of[cell]] = true;
    }
    for (const std::uint32_t piece : piece_of)
        found[piece] += has_core[piece] ? grid_.volume() / static_cast<double>(grid_.cells()) : 0;
    std::erase(found, 0);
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
        for (double& radius : radii) mean += (radius = radius_of(radius, grid_.axes)) / grains;
        for (const double radius : radii) variance += std::pow(radius - mean, 2) / grains;
        for (const double value : {grains, mean, std::sqrt(variance)})
            found.push_back({names[found.size()], value});
    }
    return found;
}

}  // namespace spinodal

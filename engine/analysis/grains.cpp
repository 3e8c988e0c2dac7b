#include "engine/analysis/grains.hpp"

#include <cmath>
#include <set>

#include "engine/analysis/morphology.hpp"
#include "engine/device/compute/plain_buffers.hpp"
#include "engine/device/sparse/pieces.hpp"

namespace spinodal {
namespace {

/// A slab finds its pieces together with the first plane of the next.
Grid reach_of(const Pipeline& pipeline) {
    return pipeline.communicator().size() > 1 ? pipeline.slab().with_next_plane(pipeline.grid())
                                              : pipeline.grid();
}

}  // namespace

GrainCounter::GrainCounter(const Pipeline& pipeline)
    : pipeline_(pipeline),
      find_owners_(pipeline.kernel(pipeline.build("kernels/analysis/owners.cl"), "find_owners")),
      owners_(room_for<int>(pipeline.queue(), reach_of(pipeline).cells())),
      pieces_(pipeline.context(), pipeline.queue(), reach_of(pipeline), true) {}

std::vector<GrainCounter::Sizes> GrainCounter::joined_over_slabs(std::vector<Sizes> own) {
    const Communicator& communicator = pipeline_.communicator();
    const std::size_t rows = pipeline_.slab().plane_cells / pipeline_.grid().size[0];
    const std::vector<int> first = pieces_.labels(0, rows);
    const std::vector<double> beyond = communicator.from_next({first.begin(), first.end()});
    std::vector<double> starts = communicator.gathered({static_cast<double>(own.size())});
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0.0);
    std::set<std::array<double, 2>> links;
    if (reach_of(pipeline_).cells() > pipeline_.cells()) {
        for (std::size_t cell = 0;
             const int piece : pieces_.labels(rows * pipeline_.slab().planes.count, rows)) {
            const double other = beyond[cell++];
            if (piece < 0) continue;
            links.insert({starts[communicator.rank()] + piece,
                          starts[(communicator.rank() + 1) % communicator.size()] + other});
            --own[piece][0];  // The next slab counts that cell.
        }
    }
    std::vector<double> sizes;
    std::vector<double> ends;
    for (const Sizes& each : own) sizes.insert(sizes.end(), each.begin(), each.end());
    for (const auto& link : links) ends.insert(ends.end(), link.begin(), link.end());
    sizes = communicator.joined(std::move(sizes));
    ends = communicator.joined(std::move(ends));

    Pieces<std::size_t> grains(sizes.size() / 2);
    for (std::size_t i = 0; i < ends.size(); i += 2)
        grains.join(static_cast<std::size_t>(ends[i]), static_cast<std::size_t>(ends[i + 1]));
    std::size_t grain_count = 0;
    const std::vector<std::size_t> grain_of = std::move(grains).numbered(grain_count);
    std::vector<Sizes> totals(grain_count);
    for (std::size_t i = 0; i < sizes.size(); ++i) totals[grain_of[i / 2]].at(i % 2) += sizes[i];
    return totals;
}

std::vector<double> GrainCounter::volumes(const Buffer& fields, const Buffer* labels, int first, int count,
                                          double largest) {
    const Communicator& communicator = pipeline_.communicator();
    find_owners_
        .bind(owners_, fields, labels != nullptr ? labels->memory() : Memory(), first, count, largest / 4,
              largest / 2)
        .run_items(pipeline_.cells());
    if (communicator.size() > 1) {
        const auto plane = read_items<int>(pipeline_.queue(), owners_, pipeline_.slab().plane_cells);
        const std::vector<double> next = communicator.from_next({plane.begin(), plane.end()});
        if (reach_of(pipeline_).cells() > pipeline_.cells())
            write_items(pipeline_.queue(), owners_, std::vector<int>(next.begin(), next.end()),
                        pipeline_.cells());
    }
    pieces_.mark_owned(owners_);
    std::vector<Sizes> totals(pieces_.find_pieces(true));
    for (std::size_t i = 0; const std::uint32_t size : pieces_.sizes()) totals[i++][0] = size;
    for (std::size_t i = 0; const std::uint32_t size : pieces_.core_sizes()) totals[i++][1] = size;
    if (communicator.size() > 1) totals = joined_over_slabs(std::move(totals));

    std::vector<double> found;
    for (const auto& [all, in_core] : totals) {
        if (in_core > 0)
            found.push_back(all * pipeline_.grid().volume() / static_cast<double>(pipeline_.grid().cells()));
    }
    std::ranges::sort(found);
    return found;
}

std::vector<Measure> GrainCounter::measures(const Scenario& scenario, const Buffer& fields,
                                            const Buffer* labels, const Sample& sample) {
    const std::vector<std::string> names = scenario.grain_columns();
    const std::vector<RunField> all = scenario.run_fields();
    std::vector<Measure> found;
    for (int first = 0; first < std::ssize(all); ++first) {
        if (all[first].number != 1) continue;
        const int count = all[first].family->stored();
        const double largest =
            std::ranges::max(std::span(sample.fields).subspan(first, count), {}, &FieldFigures::max).max;
        std::vector<double> radii =
            largest > 0
                ? volumes(fields, all[first].family->is_sparse() ? labels : nullptr, first, count, largest)
                : std::vector<double>();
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

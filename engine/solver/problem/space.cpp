#include "engine/solver/problem/space.hpp"

#include <fmt/format.h>
#include <cmath>
#include <numeric>

#include "engine/device/compute/plain_buffers.hpp"

namespace spinodal {
namespace {

/// Summed in pairs, so that a mean is right to its last digits.
double total_of(std::span<const double> weights) {
    if (weights.size() <= 64) return std::accumulate(weights.begin(), weights.end(), 0.0);
    return total_of(weights.first(weights.size() / 2)) + total_of(weights.subspan(weights.size() / 2));
}

std::size_t count_inside(const Outline::Flags& inside, Stretch cells) {
    const auto first = inside.begin() + static_cast<std::ptrdiff_t>(inside.empty() ? 0 : cells.first);
    return inside.empty() ? cells.count
                          : std::count(first, first + static_cast<std::ptrdiff_t>(cells.count), 1);
}

}  // namespace

Generated space_macros(const Grid& grid, bool is_spectral, const Outline& outline, Stretch own) {
    std::size_t first_inside = 0;
    while (!outline.inside.empty() && first_inside + 1 < own.count &&
           !outline.inside[own.first + first_inside])
        ++first_inside;
    const std::vector<double> weights = cell_weights(grid, outline);
    const bool is_weighted = !weights.empty();
    Generated all =
        macros({{"AXES", grid.axes},
                {"STENCILS", is_spectral ? 0 : 1},
                {"MASKED", outline.inside.empty() ? 0 : 1},
                {"EDGES", outline.crossing ? 1 : 0},
                {"CUT_CELLS", outline.weights.empty() ? 0 : 1},
                {"ON_SURFACE", outline.volume_scale == 1 ? 0 : 1},
                {"WEIGHTED", is_weighted ? 1 : 0},
                {"FIRST_CROSSING", first_crossing_word(outline)},
                {"MAPS", outline.maps.size() + outline.slot_count},
                {"FIRST_MAP", !outline.has_numbers() && !is_weighted ? 0 : first_map_word(grid, outline)},
                {"DOMAIN_CELLS", count_inside(outline.inside, {0, grid.cells()})},
                {"FIRST_INSIDE", first_inside}});
    all.macros["DOMAIN_WEIGHT"] =
        is_weighted ? fmt::format("REAL({:.17e})", total_of(weights)) : "(real)DOMAIN_CELLS";
    return all;
}

DeviceLimits limits_of(const Device* device, const Grid& grid, const Slab& slab, Precision precision,
                       std::size_t channels) {
    // A GPU must have room for several tiles at once, and a CPU keeps one in its second cache.
    constexpr std::uint64_t most_on_gpu = 44 << 10;
    constexpr std::uint64_t most_on_cpu = 400 << 10;
    DeviceLimits limits{.channels = channels,
                        .axes = grid.axes,
                        .slab = grid.size,
                        .local_values = most_on_gpu / real_bytes(precision)};
    limits.slab.at(grid.axes - 1) = slab.planes.count;
    if (device == nullptr) return limits;
    limits.is_gpu = device->is_gpu;
    limits.compute_units = std::max(device->compute_units, 1U);
    limits.local_values = std::min(device->local_memory - 64, device->is_gpu ? most_on_gpu : most_on_cpu) /
                          real_bytes(precision);
    return limits;
}

Space::Space(Pipeline& pipeline, bool is_spectral, Outline outline)
    : pipeline_(pipeline),
      macros_(space_macros(grid(), is_spectral, outline, pipeline.slab().cells())),
      weights_(cell_weights(grid(), outline)),
      mesh_(outline.inside.empty() && !outline.has_numbers() && weights_.empty()
                ? Memory()
                : uploaded(pipeline.queue(), mesh_of(grid(), outline, weights_, pipeline.precision()))),
      first_label_byte_(first_map_word(grid(), outline) * sizeof(int) +
                        outline.maps.size() * grid().cells() * real_bytes(pipeline.precision())),
      inside_(std::move(outline.inside)),
      domain_cells_(static_cast<double>(count_inside(inside_, {0, grid().cells()}))),
      own_domain_cells_(static_cast<double>(count_inside(inside_, pipeline.slab().cells()))),
      domain_weight_(weights_.empty() ? domain_cells_ : total_of(weights_)),
      volume_scale_(outline.volume_scale) {
    if (is_spectral) return;
    const Program program = pipeline.build("kernels/device/stencil/mask.cl", macros_);
    copy_inside_ = pipeline.kernel(program, "copy_inside");
    shift_inside_ = pipeline.kernel(program, "shift_inside");
    weigh_ = pipeline.kernel(program, "weigh_cells");
}

void Space::set_labels(const Buffer& labels) {
    pipeline_.queue().copy(labels.memory(), 0, mesh_, first_label_byte_,
                           labels.size() * real_bytes(labels.precision()));
}

DeviceLimits Space::limits() const {
    return limits_of(&pipeline_.context().device(), grid(), pipeline_.slab(), pipeline_.precision(),
                     pipeline_.most_channels());
}

PieceMeans& Space::piece_means() {
    return piece_means_ ? *piece_means_ : piece_means_.emplace(pipeline_, inside_, weights_, macros_, mesh_);
}

void Space::to_state(const Buffer& fields, Buffer& state) {
    if (is_spectral()) return pipeline_.forward(fields, state);
    copy_inside_->bind(state, fields, mesh_, 0.0).run_items(pipeline_.cells());
}

void Space::to_fields(const Buffer& state, Buffer& fields) {
    if (is_spectral()) return pipeline_.inverse(state, fields);
    copy_inside_->bind(fields, state, mesh_, std::nan("")).run_items(pipeline_.cells());
}

void Space::weigh(Buffer& values) {
    if (!weights_.empty())
        weigh_->bind(values, mesh_, static_cast<int>(values.size() / pipeline_.cells()))
            .run_items(pipeline_.cells());
}

void Space::shift_mean(Buffer& state, std::size_t field, double shift) {
    if (!is_spectral())
        return shift_inside_->bind(state, mesh_, static_cast<int>(field), shift).run_items(pipeline_.cells());
    if (!pipeline_.slab().columns.holds(0)) return;
    const std::size_t start = field * (state.size() / pipeline_.fields());
    state.write(std::array{state.read(start, 1)[0] + shift}, start);
}

}  // namespace spinodal

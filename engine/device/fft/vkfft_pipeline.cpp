#include "engine/device/fft/vkfft_pipeline.hpp"

#include "engine/device/fft/reduction.hpp"
#include "engine/device/fft/twiddles.hpp"

namespace spinodal {
namespace {

Transform in_place(const Workload& workload, Transform::Type type) {
    return {workload.grid.size, workload.fields, type, workload.precision, true};
}

/// exp(−iπm/2N) for each axis with walls.
std::vector<double> shift_tables(const Grid& grid) {
    std::vector<double> tables;
    for (int axis = 0; axis < 3; ++axis) {
        const std::size_t points = grid.size.at(axis);
        if (grid.wall.at(axis))
            std::ranges::copy(twiddle_table(4 * points, points), std::back_inserter(tables));
    }
    return tables;
}

}  // namespace

VkfftPipeline::VkfftPipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                             const PlanOptions& options)
    : Pipeline(context, workload,
               context->communicator().is_distributed()
                   ? Layout::of_slab(workload.grid, Slab(workload.grid, context->communicator()).modes_x())
                   : Layout::rows_first(workload.grid)),
      shared_context_(context),
      options_(options),
      places_((grid().size[0] / 2 + 1) * (cells() / grid().size[0])),
      fourier_places_(slab().columns.count * grid().size[1] * grid().size[2]),
      work_(make_buffer(0)),
      plans_work_(make_buffer(0)),
      coefficients_(make_buffer(0)),
      between_(build("kernels/device/fft/vkfft/between.cl")),
      unfold_(kernel(between_, "unfold")),
      pair_up_(kernel(between_, "pair_up")) {
    VkfftPipeline::make_room(fields());
    if (communicator().is_distributed()) transposer_.emplace(*this);
}

/// A slab's real transforms are those of its rows, and its complex one is that of its columns.
Transform VkfftPipeline::transform_of(Transform::Type type, std::size_t channels) const {
    const auto [x, y, z] = grid().size;
    if (!transposer_) return in_place({grid(), precision(), channels}, type);
    if (type == Transform::Type::c2c)
        return {{y, z, 1}, channels * slab().columns.count, type, precision(), true};
    return {{x, 1, 1}, channels * (cells() / x), type, precision(), true};
}

void VkfftPipeline::transform(Direction direction, std::size_t channels) {
    using enum Transform::Type;
    const bool is_forward = direction == Direction::forward;
    if (is_forward) plan(r2c, channels).execute(work_);
    if (transposer_) {
        if (is_forward) transposer_->exchange(work_, channels, direction);
        plan(c2c, channels).execute(work_, direction);
        if (!is_forward) transposer_->exchange(work_, channels, direction);
    }
    if (!is_forward) plan(c2r, channels).execute(work_);
}

Plan& VkfftPipeline::plan(Transform::Type type, std::size_t channels) {
    // A slab's rows may go in pairs wherever no pair would span two channels.
    PlanOptions options = options_;
    options.pairs_lines = transposer_ && (channels == 1 || cells() / grid().size[0] % 2 == 0);
    const auto [entry, is_new] =
        plans_.try_emplace({type, channels}, shared_context_, queue(), transform_of(type, channels), options);
    if (!is_new) return entry->second;
    if (entry->second.work_size() > plans_work_.size()) plans_work_ = make_buffer(entry->second.work_size());
    for (auto& [key, each] : plans_) each.set_work_area(plans_work_);
    return entry->second;
}

void VkfftPipeline::make_room(std::size_t channels) {
    work_ = make_buffer(0);
    work_ = make_buffer(2 * std::max(places_, fourier_places_) * channels);
    if (!grid().has_walls()) return;
    const std::vector<double> shifts = shift_tables(grid());
    coefficients_ = make_buffer(shifts.size() + 2 * channels * layout().modes());
    coefficients_.write(shifts);
}

std::size_t VkfftPipeline::estimate_work_bytes(const Device& device, const Workload& workload,
                                               const PlanOptions& options) {
    return Plan::estimate_work_size(device, in_place(workload, Transform::Type::r2c), options) *
           real_bytes(workload.precision);
}

Pass::Kernels VkfftPipeline::assemble(const PassSource& source) const {
    const std::size_t of_modes = Reduction::groups_for(source.channels.most() * layout().modes());
    const std::size_t of_cells = Reduction::groups_for(places_);
    const Program program =
        build("kernels/device/fft/vkfft/pass.cl",
              macros({{"MODE_GROUPS", of_modes}, {"CELL_GROUPS", of_cells}}) + source.wrapped(true, true));
    Pass::Kernels kernels{
        .visit = kernel(program, "modes"), .cells = kernel(program, "cells"), .groups = of_modes + of_cells};
    if (source.kind == PassKind::self_controlled) kernels.control = kernel(program, "control");
    return kernels;
}

void VkfftPipeline::run_over(const Kernel& kernel, std::size_t count, bool has_sums) const {
    has_sums ? kernel.run_groups(Reduction::groups_for(count), Reduction::group_size(context().device()))
             : kernel.run_items(count);
}

void VkfftPipeline::run_modes(Kernel& kernel, const Launch& launch) {
    kernel.bind_from(2, work_, coefficients_);
    run_over(kernel, launch.channels * layout().modes(), launch.has_sums);
}

void VkfftPipeline::run_cells(Kernel& kernel, const Launch& launch) {
    run_over(kernel.bind_from(2, work_), places_, launch.has_sums);
}

void VkfftPipeline::run_between(Direction direction, const Launch& launch) {
    const std::size_t channels = launch.channels;
    if (channels == 0) return;
    if (direction == Direction::inverse && grid().has_walls())
        unfold_.bind(work_, coefficients_, static_cast<int>(channels)).run_items(fourier_places_ * channels);
    transform(direction, channels);
    if (direction == Direction::forward)
        pair_up_.bind(work_, static_cast<int>(channels))
            .run_items(2 * grid().size[1] * grid().size[2] * channels);
}

}  // namespace spinodal

#include "engine/fft/vkfft_pipeline.hpp"

#include "engine/fft/reduction.hpp"
#include "engine/fft/twiddles.hpp"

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
    : Pipeline(context, workload, Layout::rows_first(workload.grid)),
      shared_context_(context),
      options_(options),
      places_((grid().size[0] / 2 + 1) * grid().size[1] * grid().size[2]),
      work_(make_buffer(0)),
      plans_work_(make_buffer(0)),
      coefficients_(make_buffer(0)),
      between_(build("kernels/fft/vkfft/between.cl")),
      unfold_(kernel(between_, "unfold")),
      pair_up_(kernel(between_, "pair_up")) {
    VkfftPipeline::make_room(fields());
}

Plan& VkfftPipeline::plan(Transform::Type type, std::size_t channels) {
    const auto [entry, is_new] =
        plans_.try_emplace({type, channels}, shared_context_, queue(),
                           in_place({grid(), precision(), channels}, type), options_);
    if (!is_new) return entry->second;
    if (entry->second.work_size() > plans_work_.size()) plans_work_ = make_buffer(entry->second.work_size());
    for (auto& [key, each] : plans_) each.set_work_area(plans_work_);
    return entry->second;
}

void VkfftPipeline::make_room(std::size_t channels) {
    work_ = make_buffer(0);
    work_ = make_buffer(2 * places_ * channels);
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
        build("kernels/fft/vkfft/pass.cl",
              macros({{"MODE_GROUPS", of_modes}, {"CELL_GROUPS", of_cells}}) + source.wrapped(true, true));
    Pass::Kernels kernels{
        .visit = kernel(program, "modes"), .cells = kernel(program, "cells"), .groups = of_modes + of_cells};
    if (source.kind == PassKind::steered) kernels.steering = kernel(program, "steering");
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
        unfold_.bind(work_, coefficients_, static_cast<int>(channels)).run_items(places_ * channels);
    plan(direction == Direction::forward ? Transform::Type::r2c : Transform::Type::c2r, channels)
        .execute(work_);
    if (direction == Direction::forward)
        pair_up_.bind(work_, static_cast<int>(channels))
            .run_items(2 * grid().size[1] * grid().size[2] * channels);
}

}  // namespace spinodal

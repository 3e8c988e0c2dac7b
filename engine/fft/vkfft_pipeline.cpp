#include "engine/fft/vkfft_pipeline.hpp"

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
      plans_work_(make_buffer(0)) {
    for (const Transform::Type type : {Transform::Type::r2c, Transform::Type::c2r}) plan(type, fields());
    if (grid().has_walls())
        walls_ = {make_buffer(0),
                  kernel(build("kernels/fft/vkfft/cosine.cl", macros({{"UNFOLDS", 1}})), "unfold")};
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
    if (!walls_) return;
    const std::vector<double> shifts = shift_tables(grid());
    walls_->coefficients = make_buffer(shifts.size() + 2 * channels * layout().modes());
    walls_->coefficients.write(shifts);
}

std::size_t VkfftPipeline::estimate_work_bytes(const Device& device, const Workload& workload,
                                               const PlanOptions& options) {
    return Plan::estimate_work_size(device, in_place(workload, Transform::Type::r2c), options) *
           real_bytes(workload.precision);
}

Pass VkfftPipeline::assemble(PassKind kind, const Generated& pass) const {
    const cl::Program program = build("kernels/fft/vkfft/pass.cl", pass);
    const auto modes = [&](int first) {
        return walls_ ? kernel(program, "modes").bind(work_, walls_->coefficients, first)
                      : kernel(program, "modes").bind(work_, first);
    };
    return {kind, modes(1), kernel(program, "cells").bind(work_), modes(0)};
}

void VkfftPipeline::run_modes(Kernel& kernel, std::size_t channels) {
    (walls_ ? kernel.bind(work_, walls_->coefficients) : kernel.bind(work_))
        .run_items(channels * layout().modes());
}

void VkfftPipeline::run_cells(Kernel& kernel, Channels channels) {
    const auto [inputs, outputs] = channels;
    if (inputs > 0 && walls_)
        walls_->unfold.bind(work_, walls_->coefficients, static_cast<int>(inputs))
            .run_items(places_ * inputs);
    if (inputs > 0) plan(Transform::Type::c2r, inputs).execute(work_);
    kernel.bind(work_).run_items(places_);
    if (outputs > 0) plan(Transform::Type::r2c, outputs).execute(work_);
}

}  // namespace spinodal

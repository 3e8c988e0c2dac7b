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
      options_(options),
      places_((grid().size[0] / 2 + 1) * grid().size[1] * grid().size[2]),
      work_(make_buffer(2 * places_ * fields())),
      forward_(context, queue(), in_place(workload, Transform::Type::r2c), options),
      inverse_(context, queue(), in_place(workload, Transform::Type::c2r), options) {
    const Buffer shared = make_buffer(std::max(forward_.work_size(), inverse_.work_size()));
    for (Plan* plan : {&forward_, &inverse_}) plan->set_work_area(shared);
    if (!grid().has_walls()) return;
    const std::vector<double> shifts = shift_tables(grid());
    walls_ = {make_buffer(2 * modes() + shifts.size()),
              kernel(build("kernels/fft/vkfft/cosine.cl", macros({{"UNFOLDS", 1}})), "unfold")};
    walls_->coefficients.write(shifts, 2 * modes());
    walls_->unfold.bind(work_, walls_->coefficients);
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

void VkfftPipeline::run_modes(const Kernel& kernel) {
    kernel.run_items(modes());
}

void VkfftPipeline::run_cells(const Kernel& kernel, PassKind kind) {
    if (kind != PassKind::store && walls_) walls_->unfold.run_items(places_ * fields());
    if (kind != PassKind::store) inverse_.execute(work_);
    kernel.run_items(places_);
    if (kind != PassKind::load) forward_.execute(work_);
}

}  // namespace spinodal

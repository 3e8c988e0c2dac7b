#include "engine/fft/fused_pipeline.hpp"

#include <future>

#include "engine/fft/twiddles.hpp"

namespace spinodal {
namespace {

std::size_t groups_of(std::size_t count, std::size_t each) {
    return (count + each - 1) / each;
}

}  // namespace

FusedPipeline::FusedPipeline(std::shared_ptr<Context> context, const Workload& workload,
                             const FusedShape& shape)
    : Pipeline(std::move(context), workload, Layout::for_columns(workload.grid)),
      shape_(shape),
      tiling_(tile()),
      work_(make_buffer(2 * tiling_.plane * grid().size[2] * fields())),
      tables_(make_buffer(2 * axis_table_start(grid(), 3))),
      counters_(make_buffer(64)) {
    tables_.write(axis_tables(grid()));
    for (int axis = 0; axis <= last_axis(); ++axis)
        ffts_.push_back(shape.along(axis, this->context().device(), workload));
    if (last_axis() == 1) return;
    const cl::Program program = build_along(1, "kernels/fft/gpu/middle.cl");
    middle_ = {kernel(program, "middle_forward"), kernel(program, "middle_inverse")};
}

FusedPipeline::Tiling FusedPipeline::tile() const {
    const std::size_t area = shape_.tile_x * shape_.tile_y;
    const std::size_t across = groups_of(layout().modes_x, shape_.tile_x);
    const std::size_t down = groups_of(grid().size[1], shape_.tile_y);
    // In 2D, runs of tiles start on cache lines, and never a power of two apart, which would crowd a few
    // cache sets.
    const auto padded = [&](std::size_t tiles) {
        return last_axis() == 1 ? (tiles * area / 16 + 1) * 16 : tiles * area;
    };
    if (shape_.tiles_by_row) return {area, padded(across), padded(across) * down};
    return {padded(down), area, padded(down) * across};
}

cl::Program FusedPipeline::build_along(int axis, const std::string& path, const Generated& pass) const {
    return build(path, macros({{"WALL", grid().wall.at(axis) ? 1 : 0},
                               {"TABLE", axis_table_start(grid(), axis)},
                               {"FETCH_EARLY", shape_.fetch_early ? 1 : 0},
                               {"TILE_X", shape_.tile_x},
                               {"TILE_Y", shape_.tile_y},
                               {"TILE_STRIDE_X", tiling_.stride_x},
                               {"TILE_STRIDE_Y", tiling_.stride_y},
                               {"PLANE", tiling_.plane},
                               {"AHEAD", shape_.prefetches ? context().device().compute_units : 0}}) +
                           ffts_.at(axis).macros(grid().size.at(axis)) + pass);
}

Pass FusedPipeline::assemble(PassKind kind, const Generated& pass) const {
    const bool chained = shape_.chained && kind == PassKind::both;
    auto along_x = std::async(std::launch::async, [&] {
        return build_along(0, chained ? "kernels/fft/gpu/chain.cl" : "kernels/fft/gpu/rows.cl", pass);
    });
    const cl::Program columns = build_along(last_axis(), "kernels/fft/gpu/columns.cl", pass);
    const cl::Program rows = along_x.get();
    return {kind,
            kernel(columns, kind == PassKind::once ? "first_columns" : "columns").bind(work_, tables_, 1),
            kernel(rows, "rows").bind(work_, tables_), kernel(columns, "columns").bind(work_, tables_, 0),
            chained ? std::optional(kernel(rows, "chain")) : std::nullopt};
}

void FusedPipeline::run_along(int axis, const Kernel& kernel, std::size_t lines) const {
    kernel.run_groups(ffts_[axis].groups_for(lines), ffts_[axis].group_size());
}

void FusedPipeline::make_room(std::size_t channels) {
    work_ = make_buffer(0);
    work_ = make_buffer(2 * tiling_.plane * grid().size[2] * channels);
}

void FusedPipeline::run_modes(Kernel& kernel, std::size_t channels) {
    run_along(last_axis(), kernel.bind(work_), channels * layout().modes() / grid().size.at(last_axis()));
}

void FusedPipeline::run_cells(Kernel& kernel, Channels channels) {
    const auto run_middle = [&](Kernel Middle::*which, std::size_t count) {
        const std::size_t planes = grid().size[2] * count;
        if (middle_ && count > 0)
            run_along(1, ((*middle_).*which).bind(work_, tables_, static_cast<int>(planes)),
                      groups_of(layout().modes_x, shape_.tile_x) * shape_.tile_x * planes);
    };
    run_middle(&Middle::inverse, channels.inputs);
    run_along(0, kernel.bind(work_), groups_of(grid().size[1] * grid().size[2], 2));
    run_middle(&Middle::forward, channels.outputs);
}

void FusedPipeline::run_chain(Kernel& kernel, std::int64_t trips) {
    constexpr std::int64_t at_once = 500;  // A few milliseconds, so that drawing gets its turn.
    for (; trips > 0; trips -= at_once) {
        counters_.clear();
        run_along(1, kernel.bind(work_, tables_, counters_, static_cast<int>(std::min(trips, at_once)), 0),
                  modes() / grid().size[1]);
    }
}

}  // namespace spinodal

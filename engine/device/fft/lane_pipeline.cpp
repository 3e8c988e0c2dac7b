#include "engine/device/fft/lane_pipeline.hpp"

#include <fmt/format.h>

#include "engine/device/fft/twiddles.hpp"

namespace spinodal {
namespace {

/// As PASS(done, radix), with radices up to `most`.
Generated lane_passes(std::size_t length, std::size_t most) {
    std::string forwards;
    std::string backwards;
    std::size_t done = 1;
    for (const std::size_t radix : {most, std::size_t{5}, std::size_t{4}, std::size_t{3}, std::size_t{2}}) {
        for (; length / done % radix == 0; done *= radix) {
            const std::string pass = fmt::format(" PASS({}, {})", done, radix);
            forwards += pass;
            backwards.insert(0, pass);
        }
    }
    return {.macros = {{"PASSES", forwards}, {"PASSES_BACKWARDS", backwards}}};
}

}  // namespace

LanePipeline::LanePipeline(std::shared_ptr<Context> context, const Workload& workload,
                           const FusedShape& shape)
    : Pipeline(std::move(context), workload, Layout::for_columns(workload.grid)),
      shape_(shape),
      tiles_((layout().modes_x + shape.lanes - 1) / shape.lanes),
      row_groups_((grid().size[1] + 2 * shape.lanes - 1) / (2 * shape.lanes)),
      height_(row_groups_ * 2 * shape.lanes + 1),
      work_(make_buffer(2 * shape.lanes * tiles_ * height_ * grid().size[2] * fields())),
      tables_(make_buffer(2 * axis_table_start(grid(), 3))) {
    tables_.write(axis_tables(grid()));
    if (grid().size[2] == 1) return;
    const Program program = build_along(1, "kernels/device/fft/cpu/middle.cl");
    middle_ = {kernel(program, "middle_forward"), kernel(program, "middle_inverse")};
}

Program LanePipeline::build_along(int axis, const std::string& path, const Generated& pass) const {
    return build(path, macros({{"WALL", grid().wall.at(axis) ? 1 : 0},
                               {"TABLE", axis_table_start(grid(), axis)},
                               {"LENGTH", grid().size.at(axis)},
                               {"HEIGHT", height_},
                               {"LANES", shape_.lanes}}) +
                           lane_passes(grid().size.at(axis), std::min<std::size_t>(shape_.values, 16)) +
                           pass);
}

Pass::Kernels LanePipeline::assemble(const PassSource& source) const {
    const std::size_t of_modes = mode_groups(source.channels.most());
    const std::size_t of_cells = row_groups_ * grid().size[2];
    const Generated groups = macros({{"MODE_GROUPS", of_modes}, {"CELL_GROUPS", of_cells}});
    const Program rows =
        build_along(0, "kernels/device/fft/cpu/rows.cl", groups + source.wrapped(false, true));
    const Program columns = build_along(middle_ ? 2 : 1, "kernels/device/fft/cpu/columns.cl",
                                        groups + source.wrapped(true, false));
    Pass::Kernels kernels{
        .visit = kernel(columns, "columns"), .cells = kernel(rows, "rows"), .groups = of_modes + of_cells};
    if (source.kind == PassKind::self_controlled) kernels.control = kernel(rows, "control");
    return kernels;
}

std::size_t LanePipeline::most_channels() const {
    std::size_t channels = usual_channels(fields());
    while (channels > fields() && !shape_.fits(context().device(), {grid(), precision(), channels}))
        --channels;
    return channels;
}

void LanePipeline::make_room(std::size_t channels) {
    work_ = make_buffer(0);
    work_ = make_buffer(2 * shape_.lanes * tiles_ * height_ * grid().size[2] * channels);
}

void LanePipeline::run_modes(Kernel& kernel, const Launch& launch) {
    kernel.bind_from(2, work_, tables_).run_groups(mode_groups(launch.channels), 1);
}

void LanePipeline::run_cells(Kernel& kernel, const Launch& /*launch*/) {
    kernel.bind_from(2, work_, tables_).run_groups(row_groups_ * grid().size[2], 1);
}

void LanePipeline::run_between(Direction direction, const Launch& launch) {
    if (!middle_ || launch.channels == 0) return;
    (direction == Direction::forward ? middle_->forward : middle_->inverse)
        .bind(work_, tables_)
        .run_groups(tiles_ * grid().size[2] * launch.channels, 1);
}

}  // namespace spinodal

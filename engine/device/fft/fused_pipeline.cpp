#include "engine/device/fft/fused_pipeline.hpp"

#include <fmt/format.h>

#include "engine/device/fft/twiddles.hpp"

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
      counters_(make_buffer(96)) {
    tables_.write(axis_tables(grid()));
    for (int axis = 0; axis <= last_axis(); ++axis)
        ffts_.push_back(shape.along(axis, this->context().device(), workload));
    if (const GroupFft wide(this->context().device(), precision(), grid().size[0], 8, 1, shape.split);
        last_axis() == 1 && !shape.chained && wide.group_size() >= 128 && wide.values < ffts_[0].values &&
        wide.group_size() <= std::min(2 * ffts_[0].group_size(), std::size_t{512}) &&
        wide.fits(this->context().device()))
        wide_rows_ = wide;
    if (last_axis() == 1 || shape.chained) return;
    const Program program = build_along({1}, 1, "kernels/device/fft/gpu/middle.cl");
    middle_ = {kernel(program, "middle_forward"), kernel(program, "middle_inverse")};
}

FusedPipeline::Tiling FusedPipeline::tile() const {
    const std::size_t area = shape_.tile_x * shape_.tile_y;
    const std::size_t across = groups_of(work_x(), shape_.tile_x);
    const std::size_t down = groups_of(grid().size[1], shape_.tile_y);
    // In 2D, runs of tiles start on cache lines, and never a power of two apart, which would crowd a few
    // cache sets.
    const auto padded = [&](std::size_t tiles) {
        return last_axis() == 1 ? (tiles * area / 16 + 1) * 16 : tiles * area;
    };
    if (shape_.tiles_by_row) return {area, padded(across), padded(across) * down};
    return {padded(down), area, padded(down) * across};
}

std::size_t FusedPipeline::groups_along(int axis, std::size_t channels) const {
    const Size3& size = grid().size;
    const GroupFft& fft = fft_along(axis, channels);
    if (axis == 0) return fft.groups_for(groups_of(size[1] * size[2], 2));
    if (axis == last_axis()) return channels * fft.groups_for(work_x() * size[1] * size[2] / size.at(axis));
    return fft.groups_for(groups_of(work_x(), shape_.tile_x) * shape_.tile_x * size[2] * channels);
}

std::size_t FusedPipeline::chain_items() const {
    return std::ranges::max(ffts_, {}, &GroupFft::group_size).group_size();
}

Program FusedPipeline::build_along(const std::vector<int>& axes, std::size_t channels,
                                   const std::string& path, const Generated& pass) const {
    Generated all = macros({{"PACKED", FusedShape::packs(grid()) ? 1 : 0},
                            {"FETCH_EARLY", shape_.fetch_early ? 1 : 0},
                            {"TILE_X", shape_.tile_x},
                            {"TILE_Y", shape_.tile_y},
                            {"TILE_STRIDE_X", tiling_.stride_x},
                            {"TILE_STRIDE_Y", tiling_.stride_y},
                            {"PLANE", tiling_.plane},
                            {"AHEAD", shape_.prefetches ? context().device().compute_units : 0}});
    for (const int axis : axes) {
        const char* stage = axis == 0 ? "rows" : axis == last_axis() ? "columns" : "middle";
        all.files[fmt::format("generated/axis_of_{}.cl", stage)] =
            redefinitions(macros({{"AXIS", axis},
                                  {"WALL", grid().wall.at(axis) ? 1 : 0},
                                  {"TABLE", axis_table_start(grid(), axis)}}) +
                          fft_along(axis, channels).macros(grid().size.at(axis)));
    }
    return build(path, all + pass);
}

Pass::Kernels FusedPipeline::assemble(const PassSource& source) const {
    const std::size_t channels = source.channels.most();
    // A chain waits on little but its stages, and compiles sooner without.
    const bool holds =
        channels == 1 ||
        (!shape_.chained && channels * fft_along(0, channels).values * real_bytes(precision()) <= 192);
    const Generated groups = macros({{"HELD", holds ? 1 : 0},
                                     {"MODE_GROUPS", groups_along(last_axis(), channels)},
                                     {"CELL_GROUPS", groups_along(0, channels)}});
    Pass::Kernels kernels{.groups = groups_along(last_axis(), channels) + groups_along(0, channels)};
    if (shape_.chained) {
        const std::size_t bytes = std::ranges::max(ffts_, {}, &GroupFft::local_bytes).local_bytes();
        const Generated chain = macros({{"MIDDLE_GROUPS", last_axis() == 1 ? 0 : groups_along(1, channels)},
                                        {"GROUP_ITEMS", chain_items()},
                                        {"CHAIN_SCRATCH", bytes / 2 / real_bytes(precision())}});
        kernels.chain = kernel(build_along({0, 1, last_axis()}, channels, "kernels/device/fft/gpu/chain.cl",
                                           chain + groups + source.wrapped(true, true)),
                               "chain");
        return kernels;
    }
    const Program columns = build_along({last_axis()}, channels, "kernels/device/fft/gpu/columns.cl",
                                        groups + source.wrapped(true, false));
    kernels.visit = kernel(columns, "columns");
    if (source.is_whole_cycle_once()) kernels.first_visit = kernel(columns, "first_columns");
    const bool is_self_controlled = source.kind == PassKind::self_controlled;
    const bool last_group_controls = is_self_controlled && context().device().has_fences() && !is_fallback;
    const Program rows = build_along({0}, channels, "kernels/device/fft/gpu/rows.cl",
                                     groups + macros({{"LAST_GROUP_CONTROLS", last_group_controls ? 1 : 0}}) +
                                         source.wrapped(false, true));
    kernels.cells = kernel(rows, "rows");
    if (is_self_controlled && !last_group_controls) kernels.control = kernel(rows, "control");
    return kernels;
}

void FusedPipeline::run_along(int axis, Kernel& kernel, std::size_t channels) const {
    kernel.bind_from(2, work_, tables_)
        .run_groups(groups_along(axis, channels), fft_along(axis, channels).group_size());
}

void FusedPipeline::make_room(std::size_t channels) {
    work_ = make_buffer(0);
    work_ = make_buffer(2 * tiling_.plane * grid().size[2] * channels);
}

void FusedPipeline::run_modes(Kernel& kernel, const Launch& launch) {
    run_along(last_axis(), kernel, launch.channels);
}

void FusedPipeline::run_cells(Kernel& kernel, const Launch& launch) {
    run_along(0, kernel, launch.channels);
}

void FusedPipeline::run_between(Direction direction, const Launch& launch) {
    if (!middle_ || launch.channels == 0) return;
    Kernel& kernel = direction == Direction::forward ? middle_->forward : middle_->inverse;
    kernel.bind(launch.control_block, launch.job)
        .bind_last(static_cast<int>(grid().size[2] * launch.channels));
    run_along(1, kernel, launch.channels);
}

void FusedPipeline::run_chain(Kernel& kernel, Channels channels, int from, int to) {
    const std::size_t groups = std::max(groups_along(0, 1), groups_along(last_axis(), channels.most()));
    kernel.bind_from(2, work_, tables_, counters_, from, to).run_groups(groups, chain_items());
}

}  // namespace spinodal

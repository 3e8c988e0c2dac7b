#include "engine/fft/fused_pipeline.hpp"

#include "engine/fft/twiddles.hpp"
#include "resources/embedded.hpp"

namespace spinodal {
namespace {

Layout columns_first(const Size3& size) {
    const std::size_t modes_x = size[0] / 2 + 1;
    return {size, modes_x, {size[1], 1, modes_x * size[1]}};
}

std::size_t groups_of(std::size_t count, std::size_t each) {
    return (count + each - 1) / each;
}

}  // namespace

FusedPipeline::FusedPipeline(std::shared_ptr<Context> context, const Grid& grid, Precision precision,
                             const FusedShape& shape)
    : Pipeline(std::move(context), {grid, precision}, columns_first(grid.size)),
      shape_(shape),
      tiling_(tile()),
      twiddles_(std::max(grid.size[0], grid.size[1])),
      work_(make_buffer(2 * (tiling_.size + twiddles_))) {
    work_.write(twiddle_table(twiddles_, twiddles_), 2 * tiling_.size);
}

FusedPipeline::Tiling FusedPipeline::tile() const {
    const std::size_t area = shape_.tile_x * shape_.tile_y;
    const std::size_t across = groups_of(layout().modes_x, shape_.tile_x);
    const std::size_t down = grid().size[1] / shape_.tile_y;
    // Runs of tiles start on cache lines, and never a power of two apart, which would crowd a few cache sets.
    const auto padded = [&](std::size_t tiles) { return (tiles * area / 16 + 1) * 16; };
    if (shape_.tiles_by_row) return {area, padded(across), padded(across) * down};
    return {padded(down), area, padded(down) * across};
}

Pass FusedPipeline::assemble(Stages stages, const std::string& source) const {
    const Size3& size = grid().size;
    const cl::Program program =
        build(definitions({{"VALUES", shape_.values},
                           {"SPLIT", shape_.split ? 1 : 0},
                           {"FETCH_EARLY", shape_.fetch_early ? 1 : 0},
                           {"TWIDDLES", twiddles_},
                           {"TILES_SIZE", tiling_.size},
                           {"TILE_X", shape_.tile_x},
                           {"TILE_Y", shape_.tile_y},
                           {"TILE_STRIDE_X", tiling_.stride_x},
                           {"TILE_STRIDE_Y", tiling_.stride_y},
                           {"ROW_LINES", shape_.row_lines},
                           {"ROW_FIRST_RADIX", shape_.first_radix(size[0])},
                           {"ROW_SCRATCH", shape_.scratch(size[0], shape_.row_lines, precision())},
                           {"COLUMN_LINES", shape_.column_lines},
                           {"COLUMN_FIRST_RADIX", shape_.first_radix(size[1])},
                           {"COLUMN_SCRATCH", shape_.scratch(size[1], shape_.column_lines, precision())}}) +
              source + embedded("kernels/stockham.cl") + embedded("kernels/fused_pass.cl"));
    return {stages, kernel(program, stages == Stages::once ? "first_columns" : "columns").bind(work_, 1),
            kernel(program, "rows").bind(work_), kernel(program, "columns").bind(work_, 0)};
}

void FusedPipeline::run_modes(const Kernel& kernel) {
    kernel.run_groups(groups_of(layout().modes_x, shape_.column_lines),
                      shape_.column_lines * grid().size[1] / shape_.values);
}

void FusedPipeline::run_cells(const Kernel& kernel, Stages /*stages*/) {
    kernel.run_groups(grid().size[1] / 2 / shape_.row_lines,
                      shape_.row_lines * grid().size[0] / shape_.values);
}

}  // namespace spinodal

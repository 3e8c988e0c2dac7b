#include "engine/fft/vkfft_pipeline.hpp"

#include "resources/embedded.hpp"

namespace spinodal {
namespace {

Layout rows_first(const Size3& size, Plan::Kind kind) {
    const std::size_t modes_x = kind == Plan::Kind::real ? size[0] / 2 + 1 : size[0];
    return {size, modes_x, {1, modes_x, modes_x * size[1]}};
}

}  // namespace

VkfftPipeline::VkfftPipeline(std::shared_ptr<Context> context, const Grid& grid, Precision precision,
                             Plan::Kind kind)
    : Pipeline(std::move(context), grid, rows_first(grid.size, kind), precision),
      kind_(kind),
      work_(make_spectrum()),
      plan_(queue(), work_, grid.size, kind, precision) {}

Pass VkfftPipeline::assemble(Stages stages, const std::string& source) const {
    const cl::Program program = build(definitions({{"COMPLEX_CELLS", kind_ == Plan::Kind::complex ? 1 : 0}}) +
                                      source + embedded("kernels/separate_pass.cl"));
    return {stages, kernel(program, "modes").bind(work_, 1), kernel(program, "cells").bind(work_),
            kernel(program, "modes").bind(work_, 0)};
}

void VkfftPipeline::run_modes(const Kernel& kernel) {
    kernel.run_items(layout().modes());
}

void VkfftPipeline::run_cells(const Kernel& kernel, Stages stages) {
    if (stages != Stages::store) plan_.inverse();
    kernel.run_items(layout().modes());
    if (stages != Stages::load) plan_.forward();
}

}  // namespace spinodal

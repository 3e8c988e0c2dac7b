#include "engine/fft/vkfft_pipeline.hpp"

#include <cmath>

#include "resources/embedded.hpp"

namespace spinodal {
namespace {

std::size_t row_places(const Grid& grid, Plan::Kind kind) {
    return kind == Plan::Kind::real ? grid.size[0] / 2 + 1 : grid.size[0];
}

Layout rows_first(const Grid& grid, Plan::Kind kind) {
    const std::size_t modes_x = grid.wall[0] ? grid.size[0] : row_places(grid, kind);
    return {grid.size, modes_x, {1, modes_x, modes_x * grid.size[1]}};
}

/// exp(−iπm/2N) for each axis with walls.
std::vector<double> shift_tables(const Grid& grid) {
    std::vector<double> tables;
    for (int axis = 0; axis < 3; ++axis) {
        for (std::size_t m = 0; grid.wall.at(axis) && m < grid.size.at(axis); ++m) {
            const long double angle = -std::numbers::pi_v<long double> * m / (2 * grid.size.at(axis));
            tables.insert(tables.end(),
                          {static_cast<double>(std::cos(angle)), static_cast<double>(std::sin(angle))});
        }
    }
    return tables;
}

}  // namespace

VkfftPipeline::VkfftPipeline(std::shared_ptr<Context> context, const Grid& grid, Precision precision,
                             Plan::Kind kind, std::size_t fields)
    : Pipeline(std::move(context), grid, rows_first(grid, kind), precision, fields),
      kind_(kind),
      row_places_(row_places(grid, kind)),
      places_(row_places_ * grid.size[1] * grid.size[2]),
      work_(make_buffer(2 * places_ * fields)),
      plan_(queue(), work_, grid.size, fields, kind, precision) {
    if (!grid.has_walls()) return;
    const std::vector<double> shifts = shift_tables(grid);
    walls_ = {make_buffer(2 * modes() + shifts.size()),
              kernel(build(definitions({{"UNFOLDS", 1}}) + shared_source()), "unfold")};
    walls_->coefficients.write(shifts, 2 * modes());
    walls_->unfold.bind(work_, walls_->coefficients);
}

std::string VkfftPipeline::shared_source() const {
    return definitions(
               {{"COMPLEX_CELLS", kind_ == Plan::Kind::complex ? 1 : 0}, {"ROW_PLACES", row_places_}}) +
           embedded("kernels/cosine.cl");
}

Pass VkfftPipeline::assemble(Stages stages, const std::string& source) const {
    const cl::Program program = build(shared_source() + source + embedded("kernels/separate_pass.cl"));
    const auto modes = [&](int first) {
        return walls_ ? kernel(program, "modes").bind(work_, walls_->coefficients, first)
                      : kernel(program, "modes").bind(work_, first);
    };
    return {stages, modes(1), kernel(program, "cells").bind(work_), modes(0)};
}

void VkfftPipeline::run_modes(const Kernel& kernel) {
    kernel.run_items(modes());
}

void VkfftPipeline::run_cells(const Kernel& kernel, Stages stages) {
    if (stages != Stages::store && walls_) walls_->unfold.run_items(places_ * fields());
    if (stages != Stages::store) plan_.inverse();
    kernel.run_items(places_);
    if (stages != Stages::load) plan_.forward();
}

}  // namespace spinodal

#include "engine/solver/problem/space.hpp"

namespace spinodal {

Space::Space(Pipeline& pipeline, Outline outline) : pipeline_(pipeline) {
    if (outline.inside.empty()) return;
    MaskedDomain domain(pipeline.context(), pipeline.queue(), pipeline.precision(), grid(),
                        std::move(outline), static_cast<int>(pipeline.fields()));
    const Program program =
        pipeline.build("kernels/solver/mask.cl", spinodal::macros({{"POINTS", domain.points()}}));
    mask_ = {std::move(domain), pipeline.kernel(program, "gather_points"),
             pipeline.kernel(program, "scatter_points")};
}

Generated Space::macros() const {
    return spinodal::macros(
        {{"MASKED", mask_ ? 1 : 0}, {"POINTS", points()}, {"FACES", mask_ ? mask_->domain.faces() : 0}});
}

void Space::to_state(const Buffer& fields, Buffer& state) {
    if (mask_) {
        mask_->gather.bind(state, fields, mask_->domain.point_of_cell()).run_items(grid().cells());
    } else {
        pipeline_.forward(fields, state);
    }
}

void Space::to_fields(const Buffer& state, Buffer& fields) {
    if (mask_) {
        mask_->scatter.bind(fields, state, mask_->domain.point_of_cell()).run_items(grid().cells());
    } else {
        pipeline_.inverse(state, fields);
    }
}

void Space::shift_mean(Buffer& state, std::size_t field, double shift) const {
    if (!pipeline_.slab().columns.holds(0)) return;
    const std::size_t start = field * (state.size() / pipeline_.fields());
    std::vector<double> values = state.read(start, mask_ ? points() : 1);
    for (double& value : values) value += shift;
    state.write(values, start);
}

}  // namespace spinodal

#include "engine/fft/self_check.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/fft/reduction.hpp"
#include "resources/embedded.hpp"

namespace spinodal {

SelfCheck::SelfCheck(Pipeline& pipeline)
    : pipeline_(pipeline), program_(Reduction::build(pipeline, embedded("kernels/self_check.cl"))) {}

void SelfCheck::run() {
    const double allowed = pipeline_.precision() == Precision::fp64 ? 1e-12 : 2e-5;
    const auto require_match = [&](const char* direction, const char* kernel, std::size_t count,
                                   const Buffer& got) {
        const std::vector<double> totals = Reduction(pipeline_, program_, kernel, count)(got).read();
        const double error = std::sqrt(totals[0] / totals[1]);
        if (error <= allowed) return;
        throw std::runtime_error(fmt::format(
            "The {} back end failed its self-check for a {} grid on {}: the {} transform is off by {:.1e}. "
            "Try another back end, grid size or device.",
            pipeline_.recipe().backend, pipeline_.grid().size_text(), pipeline_.context().device().name,
            direction, error));
    };

    Buffer field = pipeline_.make_field();
    Buffer spectrum = pipeline_.make_spectrum();
    pipeline_.kernel(program_, "write_known").bind(field).run_items(field.size());
    pipeline_.forward(field, spectrum);
    require_match("forward", "compare_modes", pipeline_.modes(), spectrum);
    field.clear();
    pipeline_.inverse(spectrum, field);
    require_match("inverse", "compare_cells", field.size(), field);
}

}  // namespace spinodal

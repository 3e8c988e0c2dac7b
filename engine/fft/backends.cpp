#include "engine/fft/backends.hpp"

#include <fmt/core.h>

#include <functional>

#include "engine/error.hpp"
#include "engine/fft/fused_pipeline.hpp"
#include "engine/fft/vkfft_pipeline.hpp"

namespace spinodal {

std::unique_ptr<Pipeline> make_pipeline(const std::shared_ptr<Context>& context, const Grid& grid,
                                        Precision precision, const std::string& backend, std::size_t fields) {
    const bool plain = fields == 1 && !grid.has_walls();
    if (backend == "fused" && !plain) {
        throw InputError(
            fmt::format("fft.backend: the fused kernels are not supported together with {}. Choose \"auto\" "
                        "or \"vkfft\".",
                        fields > 1 ? "several fields" : "no-flux walls"));
    }
    const std::optional<FusedShape> shape =
        plain ? choose_fused_shape(context->device(), grid.size, precision) : std::nullopt;
    if (backend == "fused" && !shape) {
        throw InputError(fmt::format(
            "fft.backend: the fused kernels cannot take a {} grid: {}. Choose \"auto\" or \"vkfft\".",
            grid.size_text(),
            is_fused_size(grid.size) ? "this device's work-groups are too small"
                                     : "they need two axes, each a power of two from 64 to 4096"));
    }

    std::vector<std::function<std::unique_ptr<Pipeline>()>> candidates;
    if (backend != "vkfft" && shape) {
        candidates.emplace_back(
            [&] { return std::make_unique<FusedPipeline>(context, grid, precision, *shape); });
    }
    for (const Plan::Kind kind : {Plan::Kind::real, Plan::Kind::complex}) {
        if (backend == "fused" || (kind == Plan::Kind::real && grid.size[0] <= 2)) continue;
        candidates.emplace_back(
            [&, kind] { return std::make_unique<VkfftPipeline>(context, grid, precision, kind, fields); });
    }

    for (std::size_t i = 0;; ++i) {
        try {
            std::unique_ptr<Pipeline> pipeline = candidates[i]();
            pipeline->prepare();
            return pipeline;
        } catch (const std::exception&) {
            if (i + 1 == candidates.size()) throw;
        }
    }
}

}  // namespace spinodal

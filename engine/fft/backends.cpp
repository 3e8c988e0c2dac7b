#include "engine/fft/backends.hpp"

#include <fmt/core.h>

#include "engine/error.hpp"
#include "engine/fft/fused_pipeline.hpp"
#include "engine/fft/lane_pipeline.hpp"
#include "engine/fft/vkfft_pipeline.hpp"

namespace spinodal {

std::vector<Recipe> plain_recipes(const Device& device, const Workload& workload,
                                  const std::string& backend) {
    const Grid& grid = workload.grid;
    const std::optional<FusedShape> shape = choose_fused_shape(device, workload);
    if (backend == "fused" && !shape) {
        throw InputError(fmt::format(
            "fft.backend: the fused kernels cannot take a {} grid: {}. Choose \"auto\" or \"vkfft\".",
            grid.size_text(),
            is_fused_size(grid.size)
                ? "this device's work-groups are too small"
                : "they need two or three axes, each a product of 2, 3 and 5 from 16 to 8192"));
    }
    std::vector<Recipe> recipes;
    if (backend != "vkfft" && shape) recipes.push_back({"fused", *shape});
    if (backend != "fused")
        recipes.insert(recipes.end(), {{"vkfft"}, {"vkfft", {}, {.through_complex = true}}});
    return recipes;
}

std::unique_ptr<Pipeline> make_raw_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                                            const Recipe& recipe) {
    if (recipe.is_fused() && recipe.shape.lanes > 0)
        return std::make_unique<LanePipeline>(context, workload, recipe.shape);
    if (recipe.is_fused()) return std::make_unique<FusedPipeline>(context, workload, recipe.shape);
    return std::make_unique<VkfftPipeline>(context, workload, recipe.options);
}

std::unique_ptr<Pipeline> make_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                                        const std::string& backend, const std::optional<Recipe>& favourite) {
    std::vector<Recipe> recipes = plain_recipes(context->device(), workload, backend);
    if (favourite && favourite->suits(context->device(), workload)) {
        std::erase(recipes, *favourite);
        recipes.insert(recipes.begin(), *favourite);
    }
    for (std::size_t i = 0;; ++i) {
        try {
            std::unique_ptr<Pipeline> pipeline = make_raw_pipeline(context, workload, recipes[i]);
            pipeline->prepare();
            return pipeline;
        } catch (const std::exception&) {
            if (i + 1 == recipes.size()) throw;
        }
    }
}

}  // namespace spinodal

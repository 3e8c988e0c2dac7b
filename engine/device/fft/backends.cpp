#include "engine/device/fft/backends.hpp"

#include <fmt/format.h>

#include "engine/device/compute/failure.hpp"
#include "engine/device/fft/fused_pipeline.hpp"
#include "engine/device/fft/lane_pipeline.hpp"
#include "engine/device/fft/vkfft_pipeline.hpp"
#include "engine/support/error.hpp"

namespace spinodal {

std::vector<Recipe> plain_recipes(const Device& device, const Workload& workload,
                                  const std::string& backend) {
    const Grid& grid = workload.grid;
    const std::optional<FusedShape> shape = choose_fused_shape(device, workload);
    if (backend == "fused" && !shape) {
        throw InputError(fmt::format(
            "fft.backend: the fused kernels cannot take a {} grid: {}. Choose \"auto\" or \"vkfft\".",
            grid.size_text(),
            workload.fields > most_fused_fields ? "they take at most eight fields"
            : is_fused_size(grid.size)
                ? "this device's work-groups are too small"
                : "they need two or three axes, each a product of 2, 3 and 5 from 16 to 8192"));
    }
    std::vector<Recipe> recipes;
    if (backend != "vkfft" && shape) recipes.push_back({"fused", *shape});
    if (backend != "fused") recipes.push_back({"vkfft"});
    return recipes;
}

std::unique_ptr<Pipeline> make_raw_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                                            const Recipe& recipe) {
    std::unique_ptr<Pipeline> pipeline;
    if (!recipe.is_fused()) {
        pipeline = std::make_unique<VkfftPipeline>(context, workload, recipe.options);
    } else if (recipe.shape.lanes > 0) {
        pipeline = std::make_unique<LanePipeline>(context, workload, recipe.shape);
    } else {
        pipeline = std::make_unique<FusedPipeline>(context, workload, recipe.shape);
    }
    pipeline->prepare();
    return pipeline;
}

void with_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                   const std::string& backend, const std::optional<Recipe>& favourite,
                   const std::function<void(std::unique_ptr<Pipeline>)>& use) {
    std::vector<Recipe> starts = plain_recipes(context->device(), workload, backend);
    if (favourite && favourite->suits(context->device(), workload)) starts.insert(starts.begin(), *favourite);
    std::vector<Recipe> recipes;
    for (const Recipe& start : starts) {
        for (const Recipe& recipe : start.with_fallbacks()) {
            if (recipe.suits(context->device(), workload) && std::ranges::count(recipes, recipe) == 0)
                recipes.push_back(recipe);
        }
    }
    std::string cause;
    for (const Recipe& recipe : recipes) {
        try {
            std::unique_ptr<Pipeline> pipeline = make_raw_pipeline(context, workload, recipe);
            pipeline->is_fallback = !cause.empty();
            use(std::move(pipeline));
            if (!cause.empty()) notify_fallback(*context, recipes.front(), recipe, cause);
            return;
        } catch (const InputError&) {
            throw;
        } catch (const std::exception& error) {
            if (recipe == recipes.back()) throw;
            if (cause.empty()) cause = cause_of(error);
        }
    }
}

std::unique_ptr<Pipeline> make_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                                        const std::string& backend, const std::optional<Recipe>& favourite) {
    std::unique_ptr<Pipeline> made;
    with_pipeline(context, workload, backend, favourite, [&](std::unique_ptr<Pipeline> pipeline) {
        pipeline->check();
        made = std::move(pipeline);
    });
    return made;
}

void notify_fallback(Context& context, const Recipe& wanted, const Recipe& used, const std::string& cause) {
    context.notify(fmt::format("{}. Spinodal goes without {}, which costs speed but not accuracy.", cause,
                               wanted.loss_to(used)));
}

}  // namespace spinodal

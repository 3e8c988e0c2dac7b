#pragma once

#include <functional>

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// The untuned recipes for "fused", "vkfft" or "auto", in the order in which to try them. Throws an
/// InputError where the fused kernels are asked for but cannot serve.
std::vector<Recipe> plain_recipes(const Device& device, const Workload& workload,
                                  const std::string& backend = "auto");

/// It is prepared, but has not been checked.
std::unique_ptr<Pipeline> make_raw_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                                            const Recipe& recipe);

/// Finds a recipe that works, giving up one thing at a time: first from the favourite, if it suits, and then
/// from the plain ones. A recipe works if `use` can build on its pipeline, and then check that. Of the errors
/// of `use`, only an InputError ends the search. The context is told what was given up.
void with_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                   const std::string& backend, const std::optional<Recipe>& favourite,
                   const std::function<void(std::unique_ptr<Pipeline>)>& use);

/// The same for plain transforms alone.
std::unique_ptr<Pipeline> make_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                                        const std::string& backend = "auto",
                                        const std::optional<Recipe>& favourite = {});

/// Tells the context that `used` serves because `wanted` failed.
void notify_fallback(Context& context, const Recipe& wanted, const Recipe& used, const std::string& cause);

}  // namespace spinodal

#pragma once

#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// The untuned recipes for "fused", "vkfft" or "auto", in the order in which to try them. Throws an
/// InputError where the fused kernels are asked for but cannot serve.
std::vector<Recipe> plain_recipes(const Device& device, const Workload& workload,
                                  const std::string& backend = "auto");

/// It has not been checked, and cannot run its plain transforms yet.
std::unique_ptr<Pipeline> make_raw_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                                            const Recipe& recipe);

/// From the first recipe that passes its self-check: the favourite, if it suits, and then the plain ones.
std::unique_ptr<Pipeline> make_pipeline(const std::shared_ptr<Context>& context, const Workload& workload,
                                        const std::string& backend = "auto",
                                        const std::optional<Recipe>& favourite = {});

}  // namespace spinodal

#pragma once

#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// A pipeline that has passed its self-check. `backend` is "fused", "vkfft", or "auto" for the fastest
/// that works.
std::unique_ptr<Pipeline> make_pipeline(const std::shared_ptr<Context>& context, const Grid& grid,
                                        Precision precision, const std::string& backend,
                                        std::size_t fields = 1);

}  // namespace spinodal

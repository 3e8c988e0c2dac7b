#pragma once

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// Compares the random numbers of kernels/core/random.cl with the same from the host. Throws a DeviceFault.
void check_noise(const Pipeline& pipeline);

}  // namespace spinodal

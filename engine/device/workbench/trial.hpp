#pragma once

#include <span>
#include <vector>

#include "engine/device/fft/transform.hpp"

namespace spinodal {

/// Seeded noise to transform, and what FFTW makes of it in double precision.
struct Trial {
    /// Both are packed, whatever the transform's placements. The input of a complex-to-real transform is the
    /// spectrum of real noise.
    explicit Trial(const Transform& transform, unsigned seed = 1);

    std::vector<double> input;
    std::vector<double> output;
};

/// ‖found − expected‖ / ‖expected‖, over as many numbers as both have.
double relative_error(std::span<const double> found, std::span<const double> expected);

}  // namespace spinodal

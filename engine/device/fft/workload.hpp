#pragma once

#include "engine/device/compute/precision.hpp"
#include "engine/device/fft/layout.hpp"

namespace spinodal {

/// What a pipeline is for.
struct Workload {
    Grid grid;
    Precision precision = Precision::fp64;
    std::size_t fields = 1;
};

}  // namespace spinodal

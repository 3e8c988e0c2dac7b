#pragma once

#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// Compares a pipeline's transforms with a known pair (kernels/self_check.cl). FFT libraries and drivers
/// have been seen to report success along with wrong numbers.
class SelfCheck {
public:
    explicit SelfCheck(Pipeline& pipeline);

    /// Throws where either direction is wrong.
    void run();

private:
    Pipeline& pipeline_;
    cl::Program program_;
};

}  // namespace spinodal

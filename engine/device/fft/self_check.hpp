#pragma once

#include "engine/device/fft/pipeline.hpp"

namespace spinodal {

/// Compares a pipeline's kernels with known results (kernels/device/fft/self_check.cl). FFT libraries and
/// drivers have been seen to report success along with wrong numbers. Each check throws a DeviceFault.
class SelfCheck {
public:
    SelfCheck(Pipeline& pipeline, Program program);

    void run();

private:
    /// Sums and maxima, whose groups are combined once on the host and once on the device.
    void totals();
    void transforms();
    /// A few cycles in a row, as time steps take them.
    void stepping();
    void load_known_signal();
    void require_modes(const char* subject, const Real4& unit, int cycles);
    void require_small(const char* subject, double error) const;

    Pipeline& pipeline_;
    Program program_;
    Buffer field_;
    Buffer spectrum_;
};

}  // namespace spinodal

#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/fft/reduction.hpp"
#include "engine/solver/device_model.hpp"

namespace spinodal {

struct Measurement {
    Sample sample;
    StructureFactor structure;
    double energy_round_off = 0;  ///< A change of the energy below this means nothing.

    bool is_finite() const;
};

/// Measures a state on the device (kernels/measure.cl), with one wait for all of it.
class Meter {
public:
    /// Each probe is a point of the box, of which the nearest grid value is reported.
    Meter(const Pipeline& pipeline, const DeviceModel& model, const std::vector<std::vector<double>>& probes);

    /// `field` is the inverse transform of `spectrum`. The sample's clock is left for the caller to fill in.
    Measurement measure(const Buffer& spectrum, const Buffer& field);

private:
    StructureFactor structure(std::span<const double> shell_totals) const;

    const Pipeline& pipeline_;
    const DeviceModel& model_;
    std::vector<std::size_t> probe_cells_;
    double shell_width_;
    std::size_t shell_count_;
    cl::Program program_;
    Reduction cells_;
    Reduction modes_;
    Kernel shells_;
    int totals_place_;
    Buffer results_;  ///< The shells' totals, the two reductions, the probes.
};

}  // namespace spinodal

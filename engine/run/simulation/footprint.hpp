#pragma once

#include "engine/compiler/schedule/targets.hpp"
#include "engine/device/compute/device.hpp"
#include "engine/device/fft/workload.hpp"

namespace spinodal {

/// The device memory of a simulation, from the same schedules that allocate it.
class Footprint {
public:
    /// Without a device, it leaves out VkFFT's work area.
    Footprint(const Scenario& scenario, Precision precision, const Device* device = nullptr);

    /// On any grid with the same axes. With ranks, these two are for each rank of a distributed run.
    double bytes(const Grid& grid, std::size_t ranks = 0) const;
    /// Whether the device holds it.
    bool fits(const Grid& grid, std::size_t ranks = 0) const;

private:
    /// Arrays of one field's size, in real space and as a spectrum.
    struct Arrays {
        double cells = 0;
        double spectra = 0;
    };

    void add(Arrays arrays, double buffers = 1);
    /// It keeps so many solutions of each solve.
    void add(OperatorGraph& graph, const Schedule::Targets& targets, double solutions = 1);
    double bytes_of(Arrays arrays, const Grid& grid) const;
    double vkfft_bytes(Grid grid) const;

    const Scenario& scenario_;
    Precision precision_;
    const Device* device_;
    bool has_stencils_ = false;
    std::size_t channels_;  ///< Of the pipeline's work array.
    Arrays total_;
    Arrays largest_;  ///< In one buffer.
    double bytes_per_cell_ = 0;
    double table_bytes_ = 0;
};

}  // namespace spinodal

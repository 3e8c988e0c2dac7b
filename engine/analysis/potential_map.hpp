#pragma once

#include "engine/analysis/section.hpp"
#include "engine/fft/reduction.hpp"
#include "engine/solver/device_model.hpp"
#include "engine/solver/space.hpp"

namespace spinodal {

/// Works out a chemical potential μ = δF/δu for the views (kernels/analysis/potential.cl).
class PotentialMap {
public:
    PotentialMap(Space& space, const DeviceModel& model);

    /// Puts μ of one field in that field's place in potentials(), and returns its extremes.
    Range work_out(const Buffer& fields, int field);
    const Buffer& potentials() const { return potentials_; }

private:
    Space& space_;
    const DeviceModel& model_;
    Buffer state_;
    Buffer faces_;
    Buffer potentials_;
    cl::Program program_;
    Kernel apply_symbol_;
    Reduction add_derivative_;
};

}  // namespace spinodal

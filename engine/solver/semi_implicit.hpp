#pragma once

#include "engine/solver/device_model.hpp"

namespace spinodal {

/// The first-order scheme with the gradient term implicit and f′ explicit (kernels/semi_implicit.cl).
class SemiImplicit {
public:
    struct Settings {
        double stabilizer = 0;
        int dealias = 0;  ///< Keeps the modes with |m| < N/dealias; 0 keeps all.
    };

    SemiImplicit(Pipeline& pipeline, const DeviceModel& model);

    /// Enqueues steps of size dt on a spectrum, and leaves the result loaded in the pipeline. A caller that
    /// changes the spectrum or the dealiasing runs another pass before the next call.
    void advance(Buffer& state, std::int64_t steps, double dt, const Settings& settings);

private:
    Pipeline& pipeline_;
    const DeviceModel& model_;
    Pass step_;
};

}  // namespace spinodal

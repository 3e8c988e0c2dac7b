#pragma once

#include "engine/fft/pipeline.hpp"

namespace spinodal {

/// kernels/fft/trial_pass.cl: a time step that belongs to no model. Tuning times it, and the self-check holds
/// it to its known result.
class TrialPass {
public:
    explicit TrialPass(const Pipeline& pipeline)
        : pass_(pipeline.build_pass(PassKind::both, "kernels/fft/trial_pass.cl")) {}

    const Pass& on(const Buffer& state, const Real4& unit, double cubic) {
        return pass_.bind_modes(state, unit).bind_cells(cubic);
    }

private:
    Pass pass_;
};

}  // namespace spinodal

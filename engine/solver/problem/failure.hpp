#pragma once

#include "engine/model/scenario/scenario.hpp"
#include "engine/support/error.hpp"

namespace spinodal {

/// Why a step cannot be taken. The first four are those of kernels/solver/newton.cl.
enum class Failure { none, blew_up, not_convex, cg_cap, newton_cap, error, energy_rose, left_domain };

/// No step can be taken. The text gives the cause and the cure.
class StepFailed : public InputError {
public:
    using InputError::InputError;
};

/// A solve within the equations has not converged.
struct SolveFailed : StepFailed {
    explicit SolveFailed(const KeyError& error) : StepFailed(std::string(error.what()) + '.'), cause(error) {}
    KeyError cause;
};

}  // namespace spinodal

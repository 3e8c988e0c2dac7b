#pragma once

#include "engine/model/equations/equation_system.hpp"

namespace spinodal {

/// What the small waves on a system's start say about stencils and explicit steps.
struct StencilTraits {
    /// Its rates need no transform and no solve, have no noise, and damp their finest waves far faster than
    /// they turn them.
    bool suits_explicit_steps = false;
    /// Some of the box rests in an unstable state, which the round-off of a transform would upset.
    bool has_unstable_rest = false;
    /// Its interfaces and its start are wide enough for stencils of the sixth order.
    bool is_resolved = false;
};

/// The last two are only looked for where the first holds.
StencilTraits stencil_traits(const EquationSystem& system, const Scenario& scenario);

}  // namespace spinodal

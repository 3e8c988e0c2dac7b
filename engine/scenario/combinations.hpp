#pragma once

#include "engine/scenario/model.hpp"

namespace spinodal {

/// Throws a KeyError, which names both, where two settings cannot go together.
void refuse_unsupported(const Scenario& scenario, const Model& model);

}  // namespace spinodal

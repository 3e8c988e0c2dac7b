#pragma once

#include "engine/compiler/graph/operator_graph.hpp"

namespace spinodal {

/// What it takes for a rate to leave the mean of its field alone.
struct Conservation {
    /// Uniform factors that must all be 0. There are none where the rate is a divergence.
    std::vector<Formula> leaks;
    /// It relies on mean(), so the separate pieces of a mask may trade with each other.
    bool is_global = false;
};

Conservation conservation_of(Expression rate);

}  // namespace spinodal

#pragma once

#include "engine/equations/operator_graph.hpp"
#include "engine/equations/walls.hpp"
#include "engine/formula/language.hpp"

namespace spinodal {

/// Adds the functions that look beyond one place: derivatives, mean(), filter() and white().
void add_operators(Language& language, OperatorGraph& graph, Walls& walls);

}  // namespace spinodal

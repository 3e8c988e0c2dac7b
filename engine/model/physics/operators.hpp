#pragma once

#include "engine/compiler/graph/operator_graph.hpp"
#include "engine/model/formula/language.hpp"
#include "engine/model/physics/walls.hpp"

namespace spinodal {

/// Adds the functions that look beyond one place: derivatives, mean() and its kin, filter() and white().
void add_operators(Language& language, OperatorGraph& graph, Walls& walls);

/// Its greatest value in the domain, which has no derivative.
Expression maximum_of(Expression a);

}  // namespace spinodal

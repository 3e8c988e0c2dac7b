#pragma once

#include <vector>

#include "engine/compiler/graph/operator_graph.hpp"
#include "engine/model/formula/language.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// Lets formulas use those tables, whose symbols start at `first`. With the graph of the equations as
/// `whole`, an index that differs from place to place is looked up on the device.
void add_tables(Language& language, const std::vector<Table>& tables, int first, OperatorGraph* whole);
/// Lets formulas index the families among those fields. Each also gets a name such as g.label.
void add_families(Language& language, OperatorGraph& graph, const std::vector<RunField>& fields);

/// These two are for the field at that place. Formulas see the mean of a uniform one.
Expression as_in_formulas(OperatorGraph& graph, const RunField& field, int place);
Expression number_of_member(OperatorGraph& graph, const RunField& field, int place);

}  // namespace spinodal

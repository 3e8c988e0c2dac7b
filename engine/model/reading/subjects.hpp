#pragma once

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

class EquationSystem;

/// What can be drawn of a scenario.
struct Views {
    /// The choices for view.show. view.beside takes these and the names of the fields.
    std::vector<std::string> quantities;
    /// The usual choices for view.vectors, which takes any vector.
    std::vector<std::string> vectors;
};

/// It reads each definition, so it is worth keeping.
Views views_of(const Scenario& scenario);

/// The scenario whose output.fields also hold the definitions and the vector that its views show.
Scenario with_shown_outputs(Scenario scenario);

/// The node of the output or the measure of that name, or else −1.
int node_named(const EquationSystem& system, const std::string& name);

/// What the outputs call a component of a vector: "vx", or "grad(c).x".
std::string component_name(const Scenario& scenario, const std::string& vector, int axis);

/// Throws a KeyError where a view names what the scenario lacks.
void check_views(const Scenario& scenario);

/// Takes out of the views whatever a change of the model has taken away.
void drop_lost_views(Scenario& scenario);

}  // namespace spinodal

#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/model/formula/range.hpp"
#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// Where a mixture of one field separates, against one parameter of its free energy density.
struct PhaseDiagram {
    struct Level {
        double parameter = 0;
        Range spinodal;
        std::optional<Range> binodal;  ///< Where f has a common tangent.
    };

    /// Each is a stretch of the parameter over which there is a spinodal. It ends at a critical point, or
    /// where the parameter's range does.
    std::vector<std::vector<Level>> regions;
};

/// The parameters that f depends on; none unless the model has a free energy, and one field that
/// is conserved but for any source.
std::vector<std::string> diagram_parameters(const Scenario& scenario);

/// The parameter that is only added to the initial field, with what a unit of it adds to the mean.
std::optional<std::pair<Parameter, double>> mean_parameter(const Scenario& scenario);

/// Over that range of the parameter, with all others as they are at that time. It looks for phases around
/// the field's values.
PhaseDiagram phase_diagram(Scenario scenario, const std::string& parameter, Range range, double time,
                           const FieldFigures& field);

}  // namespace spinodal

#pragma once

#include "engine/analysis/phase_diagram.hpp"
#include "ui/plots/plot_data.hpp"

namespace spinodal {

/// f(u) of a model with one field, with its common tangent, its spinodal and the state of that sample.
PlotData landscape_chart(const Scenario& scenario, const Sample& sample, int pixels);

/// The phase diagram against a parameter. It keeps its curves for as long as only the state moves.
class DiagramChart {
public:
    PlotData of(const Scenario& scenario, const Sample& sample, const std::string& name);

    /// Of the last one.
    const std::string& parameter() const { return parameter_; }
    Range across() const { return across_; }
    Range up() const { return up_; }

private:
    Scenario basis_;
    std::string parameter_;
    Range across_;
    Range up_;
    PhaseDiagram diagram_;
};

}  // namespace spinodal

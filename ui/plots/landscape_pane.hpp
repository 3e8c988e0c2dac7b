#pragma once

#include "engine/analysis/phase_diagram.hpp"
#include "ui/plots/chart_pane.hpp"

class QComboBox;

namespace spinodal {

struct RunStatus;

/// The phases of a model with one field. It shows f(u) with its common tangent and its spinodal, or the phase
/// diagram against a parameter, in which the present state can be dragged.
class LandscapePane : public ChartPane {
public:
    explicit LandscapePane(Session& session);

private:
    PlotData gather(int pixels) const override;
    PlotData diagram_chart(const RunStatus& run) const;
    void list_parameters();
    void move_state(QPointF to);

    QComboBox* topic_;
    std::vector<std::string> parameters_;

    /// The last diagram. It holds while its scenario does, but for the state that is dragged.
    struct Drawn {
        Scenario scenario;
        std::string parameter;
        Range across;
        Range up;
        PhaseDiagram diagram;
    };
    mutable Drawn drawn_;
};

}  // namespace spinodal

#pragma once

#include "ui/plots/chart_pane.hpp"
#include "ui/plots/landscape_chart.hpp"

class QComboBox;

namespace spinodal {

/// The phases of a model with one field. It shows f(u) with its common tangent and its spinodal, or the phase
/// diagram against a parameter, in which the present state can be dragged.
class LandscapePane : public ChartPane {
public:
    explicit LandscapePane(Session& session);

    std::string topic_name() const override;

private:
    PlotData gather(const WatchedRun& run, int pixels) const override;
    void list_parameters();
    void move_state(QPointF to);

    QComboBox* topic_;
    std::vector<std::string> parameters_;

    mutable std::map<const WatchedRun*, DiagramChart> diagrams_;
};

}  // namespace spinodal

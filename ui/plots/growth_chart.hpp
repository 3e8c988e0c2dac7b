#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "ui/plots/chart_pane.hpp"

namespace spinodal {

/// The growth rate and the frequency of small waves against k, about the means of that sample.
PlotData growth_chart(const Scenario& scenario, const Sample& sample);

class GrowthPane : public ChartPane {
public:
    explicit GrowthPane(Session& session) : ChartPane(session, "growth", "Growth") {}

private:
    PlotData gather(int pixels) const override;

    /// The last chart, which holds while the settings and the means do.
    mutable PlotData drawn_;
    mutable std::pair<Scenario, QString> basis_;
    mutable QElapsedTimer since_drawn_;
    mutable qint64 rest_ = 0;
};

}  // namespace spinodal

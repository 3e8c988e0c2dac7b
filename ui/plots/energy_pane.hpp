#pragma once

#include "ui/plots/chart_pane.hpp"

namespace spinodal {

/// The free energy against time, with a mark at each change of the settings.
class EnergyPane : public ChartPane {
public:
    explicit EnergyPane(Session& session);

    PlotData gather(int pixels) const override;
};

}  // namespace spinodal

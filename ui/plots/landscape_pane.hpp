#pragma once

#include "ui/plots/chart_pane.hpp"

namespace spinodal {

/// f(u) of a model with one field: its common tangent, its spinodal, where the mixture sits, and what that
/// means.
class LandscapePane : public ChartPane {
public:
    explicit LandscapePane(Session& session) : ChartPane(session, "landscape", "Phases") {}

    PlotData gather(int pixels) const override;
};

}  // namespace spinodal

#pragma once

#include "ui/plots/chart_pane.hpp"

namespace spinodal {

/// The shell-averaged structure factor, with the wavenumber that grows fastest in linear theory.
class StructurePane : public ChartPane {
public:
    explicit StructurePane(Session& session);

    PlotData gather(int pixels) const override;
};

}  // namespace spinodal

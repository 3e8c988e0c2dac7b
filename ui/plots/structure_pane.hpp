#pragma once

#include "engine/io/results/scattering.hpp"
#include "ui/plots/chart_pane.hpp"

namespace spinodal {

/// The shell-averaged structure factor, with the wavenumber that grows fastest in linear theory, beside that
/// of earlier times and measured scattering curves.
class StructurePane : public ChartPane {
public:
    explicit StructurePane(Session& session);

    PlotData gather(int pixels) const override;

private:
    void ask_for_times();
    void ask_for_curve();

    std::vector<double> times_;
    std::vector<Scattering> measured_;
};

}  // namespace spinodal

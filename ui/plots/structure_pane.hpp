#pragma once

#include "engine/io/results/scattering.hpp"
#include "ui/plots/chart_pane.hpp"

namespace spinodal {

/// The shell-averaged structure factor, with the wavenumber that grows fastest in linear theory, beside that
/// of earlier times and measured scattering curves.
class StructurePane : public ChartPane {
public:
    explicit StructurePane(Session& session);

    std::string topic_name() const override { return "structure"; }
    Drawing as_drawing() const override;
    bool has_overlays() const override { return !measured_.empty(); }

private:
    PlotData gather(const WatchedRun& run, int pixels) const override;
    void ask_for_times();
    void ask_for_curve();

    QToolButton* log_x_;
    QToolButton* log_y_;
    std::vector<double> times_;
    std::vector<Scattering> measured_;
};

}  // namespace spinodal

#pragma once

#include "ui/plots/history_pane.hpp"

namespace spinodal {

struct Overlay;

/// The energy against time, beside that of earlier runs and of other people's files; or else the measures.
class EnergyPane : public HistoryPane {
public:
    explicit EnergyPane(Session& session);

    bool has_overlays() const override { return !overlays_.empty(); }

    /// Asks which columns to take where that is not clear.
    void overlay_file(const QString& path);

private:
    void add_overlays(PlotData& data) const override;
    void add(const std::vector<Overlay>& overlays);

    std::vector<PlotData::Curve> overlays_;
    std::optional<PlotData::Curve> branch_;  ///< The future that the run has left.
    int colours_ = 0;
};

}  // namespace spinodal

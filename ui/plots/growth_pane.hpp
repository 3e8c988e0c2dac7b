#pragma once

#include "ui/plots/chart_pane.hpp"

namespace spinodal {

/// The growth rate of small waves about the present means.
class GrowthPane : public ChartPane {
public:
    explicit GrowthPane(Session& session) : ChartPane(session, "growth", "Growth") {}

    std::string topic_name() const override { return "growth"; }

private:
    PlotData gather(const WatchedRun& run, int pixels) const override;

    /// The last chart of a run, which holds while its settings and its means do.
    struct Drawn;
    mutable std::map<const WatchedRun*, std::shared_ptr<Drawn>> drawn_;
};

}  // namespace spinodal

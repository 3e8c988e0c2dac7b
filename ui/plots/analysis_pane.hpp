#pragma once

#include <future>

#include "engine/model/scenario/scenario.hpp"
#include "ui/plots/chart_pane.hpp"

class QComboBox;

namespace spinodal {

/// Coarsening and morphology, as the user chooses. What needs the field itself is worked out on another
/// thread, and only while it is on show.
class AnalysisPane : public ChartPane {
public:
    explicit AnalysisPane(Session& session);

    std::string topic_name() const override;
    Drawing as_drawing() const override;

private:
    enum Topic { lengths, slope, collapse, histogram, droplets, profile };

    using Charts = std::map<const WatchedRun*, PlotData>;

    PlotData gather(const WatchedRun& run, int pixels) const override;
    void follow_field();

    QComboBox* topic_;
    std::future<Charts> working_;
    Charts worked_out_;
    bool outdated_ = true;
    QElapsedTimer since_asked_;
    qint64 rest_ = 0;  ///< Milliseconds from one request for the field to the next.
};

}  // namespace spinodal

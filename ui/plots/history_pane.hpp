#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/scenario/scenario.hpp"
#include "ui/plots/chart_pane.hpp"

namespace spinodal {

/// Figures of the run against time, with a mark at each change of the settings.
class HistoryPane : public ChartPane {
public:
    /// The step size, the iteration counts, the probes or the length, as the user chooses.
    static HistoryPane* of_details(Session& session);

    PlotData gather(int pixels) const override;

protected:
    struct Topic {
        QString title;
        QString axis;
        std::vector<double> (*values)(const Sample&, const FieldFigures& shown);
        std::string Units::*unit = nullptr;
        QStringList names = {};  ///< Of its curves. Without them, several curves are numbered.
        bool log = false;
        bool of_field = false;
    };

    HistoryPane(Session& session, const QString& name, const QString& title, const QString& symbol,
                std::vector<Topic> topics);

private:
    std::vector<Topic> topics_;
    std::size_t topic_ = 0;
};

}  // namespace spinodal

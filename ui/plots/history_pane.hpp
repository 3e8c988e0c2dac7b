#pragma once

#include "engine/analysis/sample.hpp"
#include "engine/model/scenario/scenario.hpp"
#include "ui/plots/chart_pane.hpp"

class QComboBox;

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
        std::vector<double> (*values)(const Scenario&, const Sample&);
        std::string Units::*unit = nullptr;
        QStringList names = {};  ///< Of its curves. Without them, several curves are numbered.
        bool log = false;
        bool of_field = false;
        bool of_measures = false;  ///< Its curves are named by curve_names().
    };

    HistoryPane(Session& session, const QString& name, const QString& title, const QString& symbol,
                std::vector<Topic> topics);

    /// Shows that topic. The user can choose another only where that is `offered`.
    void choose_topic(int index, bool offered);
    const Topic& topic() const { return topics_[topic_]; }

private:
    std::vector<Topic> topics_;
    std::size_t topic_ = 0;
    QComboBox* choice_;
};

}  // namespace spinodal

#pragma once

#include "ui/plots/chart_pane.hpp"
#include "ui/plots/history_chart.hpp"

class QActionGroup;
class QComboBox;

namespace spinodal {

/// Figures of the run against time, with a mark at each change of the settings. A click takes the run there.
class HistoryPane : public ChartPane {
public:
    /// The step size, the iteration counts, the probes or the length, as the user chooses.
    static HistoryPane* of_details(Session& session);

    std::string topic_name() const override { return topic().name; }

protected:
    HistoryPane(Session& session, const QString& name, const QString& title,
                std::span<const HistoryTopic> topics);

    PlotData gather(const WatchedRun& run, int pixels) const override;
    /// Shows that topic. The user can choose another only where that is `offered`.
    void choose_topic(int index, bool offered);
    const HistoryTopic& topic() const;

private:
    enum class Times { automatic, log, linear, recent };

    void add_time_menu(const QString& name);

    std::span<const HistoryTopic> topics_;
    QComboBox* choice_;
    QToolButton* log_y_ = nullptr;
    Times times_ = Times::automatic;
};

}  // namespace spinodal

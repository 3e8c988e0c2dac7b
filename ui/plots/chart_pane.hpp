#pragma once

#include <QElapsedTimer>

#include "engine/model/scenario/drawing.hpp"
#include "ui/plots/plot.hpp"
#include "ui/plots/table_questions.hpp"
#include "ui/widgets/pane.hpp"

class QLabel;

namespace spinodal {

class AxisRanges;
class Session;
class WatchedRun;

/// A dock with a chart that follows the runs, with the curves of all. The mouse zooms and pans it.
class ChartPane : public Pane {
    Q_OBJECT

public:
    /// What the chart shows now, in enough detail for that many pixels across.
    PlotData chart(int pixels) const;
    /// What a figure's panel calls it.
    virtual std::string topic_name() const = 0;
    /// Such a panel, with the axes as they are now.
    virtual Drawing as_drawing() const;
    /// Whether it has curves that its runs do not hold, such as those of a file.
    virtual bool has_overlays() const { return false; }
    Plot& plot() const { return *plot_; }

    /// Delays its redrawing during a run. Charts that are all redrawn with one frame would make it late.
    void set_lag(int milliseconds) { lag_ = milliseconds; }

signals:
    /// A file could not be read.
    void failed(const QString& message);

protected:
    ChartPane(Session& session, const QString& name, const QString& title);

    /// Of one run that has begun, without the ranges that the user has set.
    virtual PlotData gather(const WatchedRun& run, int pixels) const = 0;
    /// To the curves of all runs.
    virtual void add_overlays(PlotData& /*data*/) const {}

    QToolButton* add_log_switch(const QString& name, const QString& symbol, bool on);
    Session& session() const { return session_; }
    AxisRanges& ranges() const { return *ranges_; }
    bool is_on_show() const { return plot_->isVisible() && in_front_; }
    void refresh();
    /// read_with_questions(), which tells of any failure.
    void read_table(const TableReader& read);

private:
    Session& session_;
    bool in_front_ = true;  ///< Not behind another tab.
    int lag_ = 0;
    QElapsedTimer stale_since_;
    Plot* plot_;
    QLabel* note_;
    AxisRanges* ranges_;
};

}  // namespace spinodal

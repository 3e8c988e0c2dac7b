#pragma once

#include <QElapsedTimer>

#include "ui/plots/plot.hpp"
#include "ui/plots/table_questions.hpp"
#include "ui/widgets/pane.hpp"

class QLabel;

namespace spinodal {

class AxisRanges;
class Session;
struct Scenario;

/// A dock with a chart that follows the run, and a switch for each logarithmic axis.
class ChartPane : public Pane {
    Q_OBJECT

public:
    /// What the chart shows now, in enough detail for that many pixels across.
    PlotData chart(int pixels) const;

    /// Delays its redrawing during a run. Charts that are all redrawn with one frame would make it late.
    void set_lag(int milliseconds) { lag_ = milliseconds; }

signals:
    /// A file could not be read.
    void failed(const QString& message);

protected:
    /// The same, without the ranges that the user has set.
    virtual PlotData gather(int pixels) const = 0;

    /// With linear axes.
    ChartPane(Session& session, const QString& name, const QString& title);
    /// `x` and `y` are the axes' symbols, and whether they start logarithmic.
    ChartPane(Session& session, const QString& name, const QString& title, const PlotData::Axis& x,
              const PlotData::Axis& y);

    Session& session() const { return session_; }
    Plot& plot() const { return *plot_; }
    bool is_on_show() const { return plot_->isVisible() && in_front_; }
    /// " of c", where there are several fields.
    static QString of_shown_field(const Scenario& scenario);
    bool log_x() const;
    bool log_y() const;
    void set_log_y(bool log);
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
    QToolButton* log_x_ = nullptr;
    QToolButton* log_y_ = nullptr;
};

}  // namespace spinodal

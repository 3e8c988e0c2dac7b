#include "ui/plots/chart_pane.hpp"

#include <QToolButton>

#include "ui/session.hpp"

namespace spinodal {

ChartPane::ChartPane(Session& session, const QString& name, const QString& title, const PlotData::Axis& x,
                     const PlotData::Axis& y)
    : Pane(name, title),
      session_(session),
      plot_(new Plot),
      log_x_(add_switch(name + "_log_x", "log " + x.name, "A logarithmic horizontal axis.", x.log)),
      log_y_(add_switch(name + "_log_y", "log " + y.name,
                        "A logarithmic vertical axis. It leaves out values of 0 and below.", y.log)) {
    plot_->setObjectName(name + "_plot");
    setWidget(plot_);
    connect(&session, &Session::progressed, this, [this] {
        if (!stale_since_.isValid()) stale_since_.start();
        if (!session_.status().running) refresh();
    });
    connect(&session, &Session::frame_arrived, this, [this] {
        if (stale_since_.isValid() && stale_since_.elapsed() >= lag_) refresh();
    });
    connect(this, &QDockWidget::visibilityChanged, this, [this](bool visible) {
        in_front_ = visible;
        QMetaObject::invokeMethod(this, &ChartPane::refresh, Qt::QueuedConnection);
    });
    for (const QToolButton* button : {log_x_, log_y_})
        connect(button, &QToolButton::toggled, this, &ChartPane::refresh);
}

bool ChartPane::log_x() const {
    return log_x_->isChecked();
}

bool ChartPane::log_y() const {
    return log_y_->isChecked();
}

void ChartPane::set_log_y(bool log) {
    log_y_->setChecked(log);
}

void ChartPane::refresh() {
    stale_since_.invalidate();
    if (plot_->isVisible() && in_front_) plot_->show_data(gather(plot_->width()));
}

}  // namespace spinodal

#include "ui/plots/chart_pane.hpp"

#include <QToolButton>
#include <QVBoxLayout>

#include "engine/device/compute/failure.hpp"
#include "ui/plots/axis_ranges.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

ChartPane::ChartPane(Session& session, const QString& name, const QString& title)
    : Pane(name, title),
      session_(session),
      plot_(new Plot),
      note_(plain_label()),
      ranges_(new AxisRanges(name, [this] { refresh(); })) {
    add_control(ranges_);
    connect(&session, &Session::opened, this, [this] {
        ranges_->clear();
        refresh();
    });
    plot_->setObjectName(name + "_plot");
    note_->setObjectName(name + "_note");
    note_->setWordWrap(true);
    note_->setMinimumWidth(1);
    note_->setMargin(4);
    note_->hide();
    setWidget(new QWidget);
    auto* column = new QVBoxLayout(widget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(plot_, 1);
    column->addWidget(note_);
    connect(&session, &Session::progressed, this, [this] {
        if (!stale_since_.isValid()) stale_since_.start();
        if (!session_.status().running || session_.is_starting()) refresh();
    });
    connect(&session, &Session::frame_arrived, this, [this] {
        if (stale_since_.isValid() && stale_since_.elapsed() >= lag_) refresh();
    });
    connect(this, &QDockWidget::visibilityChanged, this, [this](bool visible) {
        in_front_ = visible;
        QMetaObject::invokeMethod(this, &ChartPane::refresh, Qt::QueuedConnection);
    });
}

ChartPane::ChartPane(Session& session, const QString& name, const QString& title, const PlotData::Axis& x,
                     const PlotData::Axis& y)
    : ChartPane(session, name, title) {
    log_x_ = add_switch(name + "_log_x", "log " + x.name, "A logarithmic horizontal axis.", x.log);
    log_y_ = add_switch(name + "_log_y", "log " + y.name,
                        "A logarithmic vertical axis. It leaves out values of 0 and below.", y.log);
    for (const QToolButton* button : {log_x_, log_y_})
        connect(button, &QToolButton::toggled, this, &ChartPane::refresh);
}

QString ChartPane::of_shown_field(const Scenario& scenario) {
    return scenario.field_count() > 1 ? " of " + qt(scenario.field_names()[scenario.shown_index()]) : "";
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

PlotData ChartPane::chart(int pixels) const {
    if (session_.is_starting()) return {};
    PlotData data = gather(pixels);
    ranges_->apply(data);
    // Only a part of the curves is in view, so that needs more points.
    if (!data.x.low && !data.x.high) return data;
    data = gather(10 * pixels);
    ranges_->apply(data);
    return data;
}

void ChartPane::read_table(const TableReader& read) {
    try {
        read_with_questions(this, read);
    } catch (const std::exception& error) {
        emit failed(qt(explain(error)));
    }
}

void ChartPane::refresh() {
    stale_since_.invalidate();
    if (!is_on_show()) return;
    plot_->show_data(chart(plot_->width()));
    note_->setText(plot_->data().note);
    note_->setVisible(!note_->text().isEmpty());
}

}  // namespace spinodal

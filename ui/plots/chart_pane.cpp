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
    connect(&session, &Session::runs_changed, this, &ChartPane::refresh);
    connect(&session, &Session::verified, this, &ChartPane::refresh);
    plot_->gestures.zoomed = [this](int axis, Range ends) {
        // No run has a time before 0.
        if (axis == 0 && plot_->data().is_of_time && ends.low < 0) ends = {0, ends.width()};
        ranges_->set(axis, ends);
        refresh();
    };
    plot_->gestures.fitted = [this] {
        ranges_->clear();
        refresh();
    };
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

QToolButton* ChartPane::add_log_switch(const QString& name, const QString& symbol, bool on) {
    QToolButton* button =
        add_switch(name, "log " + symbol, "A logarithmic axis. It leaves out values of 0 and below.", on);
    connect(button, &QToolButton::toggled, this, &ChartPane::refresh);
    return button;
}

PlotData ChartPane::chart(int pixels) const {
    std::vector<PlotData> charts;
    QStringList labels;
    for (std::size_t place = 0; place < session_.run_count(); ++place) {
        const WatchedRun& run = session_.run(place);
        // Where only a part of the curves is in view, that needs more points.
        const int detail = ranges_->typed(0).low || ranges_->typed(0).high ? 10 * pixels : pixels;
        charts.push_back(run.status().run && !run.is_starting() ? gather(run, detail) : PlotData());
        labels << run.label();
    }
    // A duplicate that is still being built leaves the chart as it was.
    PlotData data = overlaid(std::move(charts), labels, session_.is_starting() ? 0 : session_.selected());
    if (!data.x.name.isEmpty()) add_overlays(data);
    ranges_->apply(data);
    return data;
}

Drawing ChartPane::as_drawing() const {
    const PlotData data = chart(plot_->width());
    const ChartDrawing drawn(data, plot_->rect(), font(), {});
    const auto ends = [&](const Scale& scale, bool is_set) {
        const auto rounded = [](double value) { return QString::number(value, 'g', 12).toDouble(); };
        return is_set ? std::vector{rounded(scale.value_at(0)), rounded(scale.value_at(1))}
                      : std::vector<double>();
    };
    const auto is_typed = [&](int axis) { return ranges_->typed(axis).low || ranges_->typed(axis).high; };
    return {.show = topic_name(),
            .x = ends(drawn.x(), is_typed(0) || (data.is_of_time && !data.x.log && data.x.low)),
            .y = ends(drawn.y(), is_typed(1)),
            .x_scale = data.x.log ? "log" : "linear",
            .y_scale = data.y.log ? "log" : "linear"};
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

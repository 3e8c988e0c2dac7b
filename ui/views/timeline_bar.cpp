#include "ui/views/timeline_bar.hpp"

#include <QBoxLayout>
#include <QSlider>

#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

TimelineBar::TimelineBar(Session& session)
    : session_(session),
      slider_(described(
          new QSlider(Qt::Horizontal), "timeline",
          "Go back to an earlier state. Running, painting or changing a setting branches from there.")),
      place_(described(plain_label(), "timeline_place",
                       "The memory for the timeline is set in the Solver tab.")) {
    place_->setMinimumWidth(fontMetrics().horizontalAdvance("t = 00000.0"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(plain_label("Timeline"));
    row->addWidget(slider_, 1);
    row->addWidget(place_);
    connect(slider_, &QSlider::valueChanged, this, [this](int place) {
        const Timeline::Snapshots& snapshots = session_.status().run->timeline;
        session_.rewind(snapshots[std::min<std::size_t>(place, snapshots.size() - 1)]);
    });
    connect(slider_, &QSlider::sliderPressed, this, [this] { session_.set_running(false); });
    connect(slider_, &QSlider::sliderReleased, this, &TimelineBar::follow_status);
    connect(&session, &Session::progressed, this, &TimelineBar::follow_status);
    follow_status();
}

/// The present has a place of its own until it is one of the snapshots.
void TimelineBar::follow_status() {
    const std::optional<RunStatus>& run = session_.status().run;
    slider_->setEnabled(run && !run->timeline.empty());
    if (!run) return;
    const Timeline::Snapshots& snapshots = run->timeline;
    place_->setText(snapshots.empty()       ? "too large"
                    : session_.is_rewound() ? QString("t = %1").arg(run->sample.time)
                                            : "now");
    if (slider_->isSliderDown() || !session_.is_settled()) return;
    const auto place = static_cast<int>(
        std::ranges::count_if(snapshots, [&](const auto& snapshot) { return snapshot->row < run->row; }));
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, std::max(place, static_cast<int>(snapshots.size()) - 1));
    slider_->setValue(place);
}

}  // namespace spinodal

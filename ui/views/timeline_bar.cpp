#include "ui/views/timeline_bar.hpp"

#include <QBoxLayout>
#include <QSlider>
#include <QToolButton>

#include "engine/support/system/environment.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

/// For eight states, or as many as the computer can spare; 0 where that is fewer than two.
std::size_t mebibytes_wanted(std::size_t state) {
    const std::size_t states = std::min<std::size_t>(8, spare_memory() / std::max<std::size_t>(state, 1));
    return states < 2 ? 0 : states * state / mebibyte + 1;
}

}  // namespace

TimelineBar::TimelineBar(Session& session)
    : session_(session),
      slider_(described(
          new QSlider(Qt::Horizontal), "timeline",
          "Go back to an earlier state. Running, painting or changing a setting branches from there.")),
      place_(described(plain_label(), "timeline_place",
                       "The memory for the timeline is set in the Solver tab.")),
      cure_(described(new QToolButton, "timeline_cure",
                      "Two states of this run do not fit into the timeline's memory. This gives it more.")) {
    place_->setMinimumWidth(fontMetrics().horizontalAdvance("t = 00000.0"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(plain_label("Timeline"));
    row->addWidget(slider_, 1);
    row->addWidget(place_);
    row->addWidget(cure_);
    cure_->hide();
    connect(cure_, &QToolButton::clicked, this, [this] {
        session_.edit("view.timeline_memory",
                      std::to_string(mebibytes_wanted(session_.status().run->snapshot_bytes)));
    });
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
    const double budget = run->resolved.timeline_memory.value_or(0) * mebibyte;
    const bool is_short = 2 * static_cast<double>(run->snapshot_bytes) > budget;
    const std::size_t wanted = mebibytes_wanted(run->snapshot_bytes);
    cure_->setVisible(is_short && wanted > 0);
    cure_->setText("Give it " + qt(bytes_text(static_cast<double>(wanted * mebibyte))));
    place_->setText(!is_short    ? session_.is_rewound() ? QString("t = %1").arg(run->sample.time) : "now"
                    : wanted > 0 ? "needs more memory"
                                 : "needs a smaller grid, or single precision");
    if (slider_->isSliderDown() || !session_.is_settled()) return;
    const auto place = static_cast<int>(
        std::ranges::count_if(snapshots, [&](const auto& snapshot) { return snapshot->row < run->row; }));
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, std::max(place, static_cast<int>(snapshots.size()) - 1));
    slider_->setValue(place);
}

}  // namespace spinodal

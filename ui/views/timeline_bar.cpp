#include "ui/views/timeline_bar.hpp"

#include <QBoxLayout>
#include <QHelpEvent>
#include <QPainter>
#include <QSlider>
#include <QStyle>
#include <QToolButton>
#include <QToolTip>

#include "engine/support/system/environment.hpp"
#include "ui/session.hpp"
#include "ui/widgets/colours.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

/// For eight states, or as many as the computer can spare; 0 where that is fewer than two.
std::size_t mebibytes_wanted(std::size_t state) {
    const std::size_t states = std::min<std::size_t>(8, spare_memory() / std::max<std::size_t>(state, 1));
    return states < 2 ? 0 : states * state / mebibyte + 1;
}

}  // namespace

/// Its places are evenly spaced, so time runs unevenly along it, as it did while it was watched.
class TimelineBar::Slider : public QSlider {
public:
    Slider() : QSlider(Qt::Horizontal) {
        setMinimumHeight(sizeHint().height() + 2 * small_font().pixelSize());
    }

    std::vector<double> times;                      ///< Of each place.
    std::vector<std::pair<double, QString>> marks;  ///< The events, in order of time.

protected:
    void paintEvent(QPaintEvent* event) override {
        QSlider::paintEvent(event);
        if (times.size() < 2 || times.back() <= times.front()) return;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(small_font());
        const double middle = height() / 2.0;
        painter.setPen(palette().placeholderText().color());
        // Each tick is at a round time near an even share of the length.
        const int count = std::max(1, width() / (7 * small_font().pixelSize()));
        double free_from = 0;
        for (int i = 0; i <= count; ++i) {
            const auto time_near = [&](double share) {
                return times[std::lround(std::clamp(share / count, 0.0, 1.0) *
                                         static_cast<double>(times.size() - 1))];
            };
            const double reach = time_near(i + 0.5) - time_near(i - 0.5);
            const double step = reach > 0 ? tick_step({0, reach}, 3) : 1;
            const double time =
                (i == 0 ? std::ceil(times.front() / step) : std::floor(time_near(i) / step)) * step;
            const QString label = number_text(time);
            const double half = painter.fontMetrics().horizontalAdvance(label) / 2.0;
            const double centre = std::min(std::max(x_of(time), half), width() - half);
            if (time < times.front() || centre - half < free_from) continue;
            painter.drawLine(QLineF(x_of(time), middle + 4, x_of(time), middle + 8));
            painter.drawText(QPointF(centre - half, height() - 1), label);
            free_from = centre + half + small_font().pixelSize();
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(accent_colour));
        for (double last = -1; const auto& [time, note] : marks) {
            if (x_of(time) < last + 2) continue;
            last = x_of(time);
            painter.drawPolygon(
                QPolygonF({{last, middle - 5}, {last - 4, middle - 12}, {last + 4, middle - 12}}));
        }
    }

    bool event(QEvent* event) override {
        if (event->type() != QEvent::ToolTip || times.size() < 2) return QSlider::event(event);
        const auto& help = static_cast<QHelpEvent&>(*event);
        const auto nearest = std::ranges::find_if(
            marks, [&](const auto& mark) { return std::abs(x_of(mark.first) - help.x()) < 5; });
        if (nearest == marks.end()) return QSlider::event(event);
        QToolTip::showText(help.globalPos(), as_rich_text(nearest->second.toStdString()), this);
        return true;
    }

private:
    QFont small_font() const {
        QFont small = font();
        small.setPixelSize(qRound(0.8 * fontInfo().pixelSize()));
        return small;
    }

    double x_of(double time) const {
        const auto after =
            std::clamp(std::ranges::lower_bound(times, time), times.begin() + 1, times.end() - 1);
        const double place = static_cast<double>(after - times.begin()) - 1 +
                             std::clamp(Range{*(after - 1), *after}.fraction_at(time), 0.0, 1.0);
        const double handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
        return handle / 2 + place / static_cast<double>(times.size() - 1) * (width() - handle);
    }
};

TimelineBar::TimelineBar(Session& session)
    : session_(session),
      play_(described(new QToolButton, "timeline_play",
                      "Replay the run with your changes and strokes: from here if you have gone back, and "
                      "else from its start.")),
      slider_(described(
          new Slider, "timeline",
          "Go back to an earlier state. Running, painting or changing a setting branches from there.")),
      place_(described(plain_label(), "timeline_place",
                       "The memory for the timeline is set in the Solver tab.")),
      cure_(described(new QToolButton, "timeline_cure",
                      "Two states of this run do not fit into the timeline's memory. This gives it more.")) {
    play_->setText("Replay");
    play_->setCheckable(true);
    place_->setMinimumWidth(fontMetrics().horizontalAdvance("t = 00000"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(play_);
    row->addWidget(slider_, 1);
    row->addWidget(place_);
    row->addWidget(cure_);
    cure_->hide();
    connect(cure_, &QToolButton::clicked, this, [this] {
        session_.edit("view.timeline_memory",
                      std::to_string(mebibytes_wanted(session_.leader().status().run->snapshot_bytes)));
    });
    connect(play_, &QToolButton::clicked, this,
            [this](bool plays) { plays ? session_.replay() : session_.set_running(false); });
    connect(slider_, &QSlider::valueChanged, this, &TimelineBar::go_to);
    connect(slider_, &QSlider::sliderPressed, this, [this] { session_.set_running(false); });
    connect(slider_, &QSlider::sliderReleased, this, &TimelineBar::follow_status);
    connect(&session, &Session::progressed, this, &TimelineBar::follow_status);
    follow_status();
}

void TimelineBar::go_to(int place) {
    if (is_frozen_) return session_.rewind_to(slider_->times.at(place));
    const Timeline::Snapshots& snapshots = session_.leader().status().run->timeline;
    session_.rewind(snapshots[std::min<std::size_t>(place, snapshots.size() - 1)]);
}

/// The present has a place of its own until it is one of the snapshots.
void TimelineBar::follow_status() {
    const WatchedRun& leader = session_.leader();
    const std::optional<RunStatus>& run = leader.status().run;
    slider_->setEnabled(run && !run->timeline.empty());
    play_->setEnabled(run && (run->sample.step > 0 || leader.status().has_future));
    play_->setChecked(leader.status().is_replaying);
    if (!run) return;
    const Timeline::Snapshots& snapshots = run->timeline;
    const bool is_short = 2 * static_cast<double>(run->snapshot_bytes) > timeline_budget(run->scenario);
    const std::size_t wanted = mebibytes_wanted(run->snapshot_bytes);
    cure_->setVisible(is_short && wanted > 0);
    cure_->setText("Give it " + qt(bytes_text(static_cast<double>(wanted * mebibyte))));
    place_->setText(!is_short ? leader.status().has_future ? "t = " + number_text(run->sample.time, 4) : "now"
                    : wanted > 0 ? "needs more memory"
                                 : "needs a smaller grid, or single precision");
    if (slider_->isSliderDown() || !session_.is_settled()) return;

    std::vector<double>& times = slider_->times;
    const double reached = std::max(run->sample.time, snapshots.empty() ? 0 : snapshots.back()->time);
    is_frozen_ = leader.status().has_future && !times.empty() && times.back() > reached;
    auto place =
        std::ranges::count_if(snapshots, [&](const auto& snapshot) { return snapshot->row < run->row; });
    if (is_frozen_) {
        place = std::ranges::lower_bound(times, run->sample.time) - times.begin();
    } else {
        times.clear();
        for (const auto& snapshot : snapshots) times.push_back(snapshot->time);
        if (place == std::ssize(times)) times.push_back(run->sample.time);
        slider_->marks.clear();
        for (const std::size_t changed : session_.history().changes()) {
            const Row& row = session_.history().rows()[changed];
            slider_->marks.emplace_back(row.sample.time,
                                        "t = " + number_text(row.sample.time) + ": " + qt(row.change));
        }
    }
    slider_->setAccessibleDescription(QString("%1 events").arg(slider_->marks.size()));
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, static_cast<int>(times.size()) - 1);
    slider_->setValue(static_cast<int>(place));
    slider_->update();
}

}  // namespace spinodal

#include "ui/plots/history_pane.hpp"

#include <QActionGroup>
#include <QComboBox>
#include <QToolButton>

#include "ui/plots/axis_ranges.hpp"
#include "ui/session.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

HistoryPane* HistoryPane::of_details(Session& session) {
    auto* pane = new HistoryPane(session, "history", "History", std::span(history_topics()).subspan(2));
    // A probe that was just placed shows what it reads.
    connect(&session, &Session::scenario_changed, pane,
            [pane, &session, count = session.scenario().probes.size()]() mutable {
                if (std::exchange(count, session.scenario().probes.size()) >= count ||
                    !session.status().run || session.is_starting())
                    return;
                pane->choice_->setCurrentText("Probes");
                pane->raise();
            });
    return pane;
}

HistoryPane::HistoryPane(Session& session, const QString& name, const QString& title,
                         std::span<const HistoryTopic> topics)
    : ChartPane(session, name, title), topics_(topics), choice_(new QComboBox) {
    choice_->setObjectName(name + "_topic");
    choice_->setToolTip(
        "What to plot. Measures are set in the Model tab, and probes with the tool under the field.");
    for (const HistoryTopic& each : topics_) choice_->addItem(each.title);
    add_control(choice_);
    add_time_menu(name);
    log_y_ = add_log_switch(name + "_log_y", "y", topics.front().log);
    connect(choice_, &QComboBox::currentIndexChanged, this, [this] {
        log_y_->setChecked(topic().log);
        refresh();
    });
    plot().gestures.clicked = [&session](double time) { session.rewind_to(time); };
}

void HistoryPane::add_time_menu(const QString& name) {
    QToolButton* button = add_menu(name + "_times", "t", "Which times to show, and on what scale.");
    auto* group = new QActionGroup(button);
    for (const auto& [times, key, text, help] :
         {std::tuple(Times::automatic, "automatic", "What matters",
                     "Log time at first, and the time around your changes once you make any."),
          {Times::log, "log", "Log time", "The whole run, on a logarithmic axis."},
          {Times::linear, "linear", "Linear time", "The whole run, on a linear axis."},
          {Times::recent, "recent", "The last 15 seconds", "What you have just watched, as it rolls by."}}) {
        QAction* action =
            add_command(button->menu(), name + "_times_" + key, text, help, {}, [this, chosen = times] {
                times_ = chosen;
                ranges().clear();
                refresh();
            });
        action->setCheckable(true);
        action->setChecked(times == times_);
        group->addAction(action);
    }
}

const HistoryTopic& HistoryPane::topic() const {
    return topics_[choice_->currentIndex()];
}

void HistoryPane::choose_topic(int index, bool offered) {
    choice_->setCurrentIndex(index);
    choice_->setVisible(offered);
}

PlotData HistoryPane::gather(const WatchedRun& run, int pixels) const {
    const RunStatus& now = *run.status().run;
    const PlotData::Axis typed = ranges().typed(0);
    TimeAxis time{.low = typed.low, .high = typed.high};
    if (times_ != Times::automatic) time.log = times_ == Times::log;
    // All runs get the axis of the one that was changed first, or whose curve falls first.
    if (times_ == Times::automatic && session().run_count() > 1) {
        for (std::size_t place = 0; place < session().run_count(); ++place) {
            const PlotData::Axis own =
                history_chart(topic(), now.scenario, session().run(place).history(), {}, 3).x;
            if (own.log) continue;
            time.log = false;
            if (!typed.low) time.low = std::min(time.low.value_or(INFINITY), own.low.value_or(0));
        }
    }
    const std::deque<WatchedRun::Glance>& watched = session().leader().recent();
    if (times_ == Times::recent && !typed.low && !watched.empty()) time.low = watched.front().sample.time;
    std::vector<const Sample*> between;
    for (const WatchedRun::Glance& glance : run.recent()) {
        if (times_ == Times::recent) between.push_back(&glance.sample);
    }
    if (!run.is_rewound() && (between.empty() || between.back()->step < now.sample.step))
        between.push_back(&now.sample);
    PlotData data = history_chart(topic(), now.scenario, run.history(), time, pixels, between);
    if (const Verification* found = run.verification()) add_error_bands(data, topic(), now.scenario, *found);
    data.y.log = log_y_->isChecked();
    if (run.is_rewound()) data.rule = {now.sample.time, "here"};
    return data;
}

}  // namespace spinodal

#include "ui/plots/analysis_pane.hpp"

#include <QComboBox>
#include <QTimer>

#include "engine/device/compute/failure.hpp"
#include "ui/plots/structure_chart.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

PlotData just_a_note(const QString& note) {
    return {.x = {}, .y = {}, .note = note};
}

}  // namespace

AnalysisPane::AnalysisPane(Session& session)
    : ChartPane(session, "analysis", "Analysis"),
      topic_(described(new QComboBox, "analysis_topic",
                       "What to measure. Drag the shaded window, or its ends, to move the fit.")) {
    topic_->addItems({"Lengths", "Local slope", "S(k) collapse", "Histogram", "Droplets", "Line profile"});
    add_control(topic_);
    connect(topic_, &QComboBox::currentIndexChanged, this, [this] {
        worked_out_.clear();
        outdated_ = true;
        refresh();
    });
    plot().gestures.span_dragged = [&session](Range span) {
        const auto rounded = [](double time) { return QString::number(time, 'g', 3).toDouble(); };
        if (rounded(span.low) < rounded(span.high))
            session.edit("analysis.fit",
                         QString("[%1, %2]").arg(rounded(span.low)).arg(rounded(span.high)).toStdString());
    };
    connect(&session, &Session::scenario_changed, this, &AnalysisPane::refresh);
    connect(&session, &Session::progressed, this, [this] { outdated_ = true; });
    connect(&session, &Session::line_drawn, this, [this] {
        outdated_ = true;
        topic_->setCurrentIndex(profile);
        show();
        raise();
    });
    auto* timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &AnalysisPane::follow_field);
    timer->start(50);
    since_asked_.start();
}

std::string AnalysisPane::topic_name() const {
    return std::array{"lengths", "slope", "collapse", "histogram", "droplets", "profile"}.at(
        topic_->currentIndex());
}

Drawing AnalysisPane::as_drawing() const {
    Drawing drawing = ChartPane::as_drawing();
    if (const auto& line = session().line(); line && topic_->currentIndex() == profile) {
        for (const Dab::Place& end : *line)
            drawing.line.insert(drawing.line.end(), end.begin(),
                                end.begin() + std::ssize(session().scenario().size));
    }
    return drawing;
}

PlotData AnalysisPane::gather(const WatchedRun& run, int /*pixels*/) const {
    const std::vector<Row>& rows = run.history().rows();
    if (rows.empty()) return {};
    Scenario scenario = run.status().run->scenario;
    scenario.fit = session().scenario().fit;
    switch (topic_->currentIndex()) {
    case lengths: return lengths_chart(scenario, rows);
    case slope: return slope_chart(scenario, rows);
    case collapse: return collapse_chart(scenario, rows);
    default: return worked_out_.contains(&run) ? worked_out_.at(&run) : PlotData();
    }
}

void AnalysisPane::follow_field() {
    if (working_.valid()) {
        if (working_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
        worked_out_ = working_.get();
        rest_ = 4 * since_asked_.elapsed();
        refresh();
    }
    const int topic = topic_->currentIndex();
    const Status& status = session().status();
    if (topic < histogram || !outdated_ || !is_on_show() || !status.run || !session().is_settled()) return;
    if (status.running && !since_asked_.hasExpired(rest_)) return;
    outdated_ = false;
    since_asked_.start();
    std::vector<std::tuple<const WatchedRun*, Scenario, std::future<DeviceField>>> runs;
    for (std::size_t place = 0; place < session().run_count(); ++place) {
        WatchedRun& run = session().run(place);
        runs.emplace_back(&run, run.scenario(), run.shown_field());
    }
    working_ =
        std::async(std::launch::async, [topic, line = session().line(), runs = std::move(runs)]() mutable {
            Charts charts;
            for (auto& [run, scenario, field] : runs) {
                try {
                    charts[run] = topic == histogram  ? histogram_chart(scenario, field.get())
                                  : topic == droplets ? droplets_chart(scenario, field.get())
                                  : line              ? profile_chart(scenario, field.get(), *line)
                                         : just_a_note("Choose Line under the field, and drag across it.");
                } catch (const std::exception& error) {
                    charts[run] = just_a_note(qt(explain(error)));
                }
            }
            return charts;
        });
}

}  // namespace spinodal

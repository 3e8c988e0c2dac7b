#include "ui/plots/history_pane.hpp"

#include <QComboBox>
#include <cmath>

#include "ui/plots/study_charts.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

using Values = std::vector<double>;

/// The times at which equal columns of the axis start.
std::vector<double> column_starts(const std::vector<Row>& rows, int columns, bool log) {
    const auto started =
        std::partition_point(rows.begin(), rows.end(), [](const Row& row) { return row.sample.time <= 0; });
    std::vector<double> starts{0};
    if (started == rows.end()) return starts;
    const double first = started->sample.time;
    const double last = rows.back().sample.time;
    for (int i = 0; i < columns; ++i) {
        const double share = static_cast<double>(i) / columns;
        starts.push_back(log ? first * std::pow(last / first, share) : std::lerp(first, last, share));
    }
    return starts;
}

}  // namespace

HistoryPane* HistoryPane::of_details(Session& session) {
    const auto step = [](const Scenario&, const Sample& sample) {
        return Values{sample.step > 0 ? sample.dt : NAN};
    };
    const auto iterations = [](const Scenario&, const Sample& sample) {
        return sample.step > 0 ? Values{1.0 * sample.cg_iterations, 1.0 * sample.newton_iterations}
                               : Values{};
    };
    const auto probes = [](const Scenario& scenario, const Sample& sample) {
        return sample.fields[scenario.shown_index()].probes;
    };
    const auto length = [](const Scenario& scenario, const Sample& sample) {
        return Values{sample.fields[scenario.shown_index()].length.value_or(NAN)};
    };
    return new HistoryPane(
        session, "history", "History", "y",
        {{.title = "Step size", .axis = "step Δt", .values = step, .unit = &Units::time, .log = true},
         {.title = "Iterations",
          .axis = "iterations per step",
          .values = iterations,
          .names = {"linear", "Newton"}},
         {.title = "Probes", .axis = "probed value", .values = probes, .of_field = true},
         {.title = "Length",
          .axis = "length 2π/⟨k⟩",
          .values = length,
          .unit = &Units::length,
          .log = true,
          .of_field = true}});
}

HistoryPane::HistoryPane(Session& session, const QString& name, const QString& title, const QString& symbol,
                         std::vector<Topic> topics)
    : ChartPane(session, name, title, {"t", true}, {symbol, topics.front().log}),
      topics_(std::move(topics)),
      choice_(new QComboBox) {
    choice_->setObjectName(name + "_topic");
    choice_->setToolTip("What to plot. Measures are set in the Model tab, and probes in the Solver tab.");
    for (const Topic& topic : topics_) choice_->addItem(topic.title);
    add_control(choice_);
    connect(choice_, &QComboBox::currentIndexChanged, this, [this](int index) {
        topic_ = index;
        set_log_y(topics_[topic_].log);
        refresh();
    });
}

void HistoryPane::choose_topic(int index, bool offered) {
    choice_->setCurrentIndex(index);
    choice_->setVisible(offered);
}

PlotData HistoryPane::gather(int pixels) const {
    const Topic& topic = topics_[topic_];
    const History& history = session().history();
    PlotData data{{"time t", log_x()}, {topic.axis, log_y()}};
    if (!session().status().run) return data;
    const Scenario& scenario = session().status().run->scenario;
    data.x.name = with_unit(data.x.name, scenario.units.time);
    if (topic.of_field) data.y.name += of_shown_field(scenario);
    if (topic.unit != nullptr) data.y.name = with_unit(data.y.name, scenario.units.*topic.unit);
    for (const std::size_t place : history.outline(column_starts(history.rows(), pixels / 3, log_x()))) {
        const Row& row = history.rows()[place];
        const Values values = topic.values(scenario, row.sample);
        data.curves.resize(std::max(data.curves.size(), values.size()));
        for (std::size_t i = 0; i < values.size(); ++i)
            data.curves[i].points.emplace_back(row.sample.time, values[i]);
        if (row.change.empty() || values.empty()) continue;
        data.marks.push_back(
            {data.curves[0].points.back(), QString("t = %1: ").arg(row.sample.time) + qt(row.change)});
    }
    for (int i = 0; data.curves.size() > 1 && i < std::ssize(data.curves); ++i)
        data.curves[i].name = topic.names.value(i, QString::number(i + 1));
    const std::vector<std::string> names = curve_names(scenario);
    for (std::size_t i = 0; topic.of_measures && i < data.curves.size(); ++i)
        data.curves[i].name = qt(names[i]);
    if (session().is_rewound()) data.rule = {session().status().run->sample.time, "here"};
    return data;
}

}  // namespace spinodal

#include "ui/plots/landscape_pane.hpp"

#include <QComboBox>
#include <cmath>

#include "ui/session.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {

LandscapePane::LandscapePane(Session& session)
    : ChartPane(session, "landscape", "Phases"),
      topic_(described(new QComboBox, "landscape_topic",
                       "The free energy density, or the phase diagram against one of its parameters.")) {
    topic_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    topic_->setMinimumContentsLength(14);
    add_control(topic_);
    connect(topic_, &QComboBox::activated, this, &LandscapePane::refresh);
    connect(&session, &Session::scenario_changed, this, &LandscapePane::list_parameters);
    connect(&session, &Session::opened, this, [this] { diagrams_.clear(); });
    plot().gestures.handle_dragged = [this](QPointF to) { move_state(to); };
    list_parameters();
}

void LandscapePane::list_parameters() {
    const std::vector<std::string> names = diagram_parameters(session().scenario());
    if (names == std::exchange(parameters_, names) && topic_->count() > 0) return;
    const QString chosen = topic_->currentText();
    topic_->clear();
    topic_->addItem("Free energy");
    for (const std::string& name : names) topic_->addItem("Diagram: " + qt(name));
    topic_->setCurrentIndex(std::max(0, topic_->findText(chosen)));
}

void LandscapePane::move_state(QPointF to) {
    const std::optional<RunStatus>& run = session().status().run;
    const DiagramChart& drawn = diagrams_[&session().run()];
    if (!run || std::ranges::count(parameters_, drawn.parameter()) == 0) return;
    const auto text = [](double value, double span) {
        const double step = tick_step({0, std::abs(span)}, 400);
        return QString::number(std::round(value / step) * step, 'g', 12).toStdString();
    };
    Edits edits{{"parameters." + drawn.parameter(), text(to.y(), drawn.up().width())}};
    if (const auto mean = mean_parameter(run->scenario); mean && mean->first.name != drawn.parameter()) {
        const auto& [parameter, per_unit] = *mean;
        edits.emplace_back("parameters." + parameter.name,
                           text(parameter.value + (to.x() - run->sample.fields.front().mean) / per_unit,
                                drawn.across().width() / per_unit));
    }
    try {
        session().replace(edited(session().scenario(), edits), "the move in the phase diagram",
                          edits.front().first);
    } catch (const KeyError& error) {
        emit session().failed({error.what(), true});
    }
}

std::string LandscapePane::topic_name() const {
    return topic_->currentIndex() > 0 ? "diagram of " + parameters_.at(topic_->currentIndex() - 1) : "phases";
}

PlotData LandscapePane::gather(const WatchedRun& run, int pixels) const {
    const RunStatus& now = *run.status().run;
    if (topic_->currentIndex() <= 0) return landscape_chart(now.resolved, now.sample, pixels);
    PlotData data = diagrams_[&run].of(now.scenario, now.sample, parameters_.at(topic_->currentIndex() - 1));
    if (!data.handle) return data;
    data.note += mean_parameter(now.scenario)
                     ? "Drag the point."
                     : "Drag the point up or down. Add a parameter to the initial field to move it across.";
    if (&run != &session().run()) data.marks.push_back({data.handle->point, run.label()});
    return data;
}

}  // namespace spinodal

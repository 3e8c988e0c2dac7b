#include "ui/plots/landscape_pane.hpp"

#include <QComboBox>
#include <cmath>

#include "engine/analysis/landscape.hpp"
#include "engine/model/reading/compilation.hpp"
#include "engine/run/simulation/setup.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {
namespace {

const Parameter* parameter_named(const Scenario& scenario, const std::string& name) {
    const auto found = std::ranges::find(scenario.parameters, name, &Parameter::name);
    return found == scenario.parameters.end() ? nullptr : &*found;
}

/// Both sides of each region, as one line where they meet at a critical point.
void add_boundary(PlotData& data, const PhaseDiagram& diagram, PlotData::Curve style,
                  const std::function<std::optional<Range>(const PhaseDiagram::Level&)>& ends_of) {
    for (const std::vector<PhaseDiagram::Level>& region : diagram.regions) {
        std::array sides{style, style};
        for (const PhaseDiagram::Level& level : region) {
            const std::optional<Range> ends = ends_of(level);
            if (!ends) continue;
            sides[0].points.emplace_back(ends->low, level.parameter);
            sides[1].points.emplace_back(ends->high, level.parameter);
        }
        sides[1].name.clear();
        style.name.clear();
        data.curves.insert(data.curves.end(), sides.begin(), sides.end());
    }
}

}  // namespace

LandscapePane::LandscapePane(Session& session)
    : ChartPane(session, "landscape", "Phases"),
      topic_(described(new QComboBox, "landscape_topic",
                       "The free energy density, or the phase diagram against one of its parameters.")) {
    topic_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    topic_->setMinimumContentsLength(16);
    add_control(topic_);
    connect(topic_, &QComboBox::activated, this, &LandscapePane::refresh);
    connect(&session, &Session::scenario_changed, this, &LandscapePane::list_parameters);
    connect(&session, &Session::opened, this, [this] { drawn_ = {}; });
    plot().on_handle_dragged([this](QPointF to) { move_state(to); });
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

PlotData LandscapePane::diagram_chart(const RunStatus& run) const {
    const std::string& name = parameters_.at(topic_->currentIndex() - 1);
    const Parameter* own = parameter_named(run.scenario, name);
    if (own == nullptr || std::ranges::count(diagram_parameters(run.scenario), name) == 0) return {};
    const FieldFigures& field = run.sample.fields.front();
    const std::vector<double> values = equations_of(run.scenario).parameters_at(run.sample.time);
    Parameter now = *own;
    now.value = values.at(own - run.scenario.parameters.data());
    const auto mean = mean_parameter(run.scenario);

    Scenario basis = run.scenario;
    for (std::size_t i = 0; Parameter & parameter : basis.parameters) {
        const bool is_state = parameter.name == name || std::ranges::count(parameters_, parameter.name) == 0;
        parameter.value =
            is_state ? 0 : QString::number(values[i], 'g', parameter.schedule.empty() ? 17 : 2).toDouble();
        ++i;
    }
    const bool is_in_view =
        drawn_.parameter == name && now.value >= drawn_.up.low && now.value <= drawn_.up.high;
    if (basis != drawn_.scenario || !is_in_view) {
        const auto [low, high] = slider_ends(now);
        const Range up = is_in_view ? drawn_.up : Range{low, high};
        drawn_ = {basis,
                  name,
                  {field.mean, field.mean},
                  up,
                  phase_diagram(run.scenario, name, up, run.sample.time, field)};
        for (const auto& region : drawn_.diagram.regions) {
            for (const PhaseDiagram::Level& level : region) {
                const Range ends = level.binodal.value_or(level.spinodal);
                drawn_.across = {std::min(drawn_.across.low, ends.low),
                                 std::max(drawn_.across.high, ends.high)};
            }
        }
    }
    if (drawn_.diagram.regions.empty())
        return {.x = {},
                .y = {},
                .note = "f curves upwards for every " + qt(name) + " of the slider, so it has no spinodal."};

    const double spare = 0.04 * drawn_.across.width();
    PlotData data{{.name = "mean " + qt(run.scenario.field_names().front()),
                   .low = std::min(drawn_.across.low - spare, field.mean),
                   .high = std::max(drawn_.across.high + spare, field.mean)},
                  {.name = qt(name), .low = drawn_.up.low, .high = drawn_.up.high}};
    add_boundary(data, drawn_.diagram, {{}, "binodal", 1}, &PhaseDiagram::Level::binodal);
    add_boundary(data, drawn_.diagram, {{}, "spinodal", 2, Qt::DashLine}, &PhaseDiagram::Level::spinodal);
    data.handle = {{field.mean, now.value}, {}};
    EquationSystem model = equations_of(run.resolved);
    model.set_time(run.sample.time);
    const QString standing =
        has_landscape(model)
            ? qt(survey_landscape(model, grid_of(run.scenario), field).verdict).section(':', 0, 0)
            : "";
    data.note = (standing.contains(' ') || standing.isEmpty() ? "" : standing + ". ") +
                (mean ? "Drag the point."
                      : "Drag the point up or down. Add a parameter to the initial field to move it across.");
    return data;
}

void LandscapePane::move_state(QPointF to) {
    const std::optional<RunStatus>& run = session().status().run;
    if (!run || parameter_named(session().scenario(), drawn_.parameter) == nullptr) return;
    const auto text = [](double value, double span) {
        const double step = tick_step({0, std::abs(span)}, 400);
        return QString::number(std::round(value / step) * step, 'g', 12).toStdString();
    };
    Edits edits{{"parameters." + drawn_.parameter, text(to.y(), drawn_.up.width())}};
    if (const auto mean = mean_parameter(run->scenario); mean && mean->first.name != drawn_.parameter) {
        const auto& [parameter, per_unit] = *mean;
        edits.emplace_back("parameters." + parameter.name,
                           text(parameter.value + (to.x() - run->sample.fields.front().mean) / per_unit,
                                drawn_.across.width() / per_unit));
    }
    try {
        session().replace(edited(session().scenario(), edits), "the move in the phase diagram",
                          edits.front().first);
    } catch (const KeyError& error) {
        emit session().failed({error.what(), true});
    }
}

PlotData LandscapePane::gather(int pixels) const {
    PlotData data;
    const std::optional<RunStatus>& run = session().status().run;
    if (!run) return data;
    if (topic_->currentIndex() > 0) return diagram_chart(*run);
    if (run->scenario.field_count() > 1) {
        data.note = "f can be drawn for a model with one field.";
        return data;
    }
    EquationSystem model = equations_of(run->resolved);
    if (!has_landscape(model)) {
        data.note =
            "f tells what happens only in a plain gradient flow: one with no rate or source, whose energy "
            "holds neither derivatives nor the place.";
        return data;
    }
    model.set_time(run->sample.time);
    const FieldFigures& field = run->sample.fields.front();
    const Landscape landscape = survey_landscape(model, grid_of(run->scenario), field);

    const auto on_f = [&](double u) { return QPointF(u, model.at(model.f, u)); };
    const auto add_curve = [&](const QString& name, std::optional<Range> range, int parts) {
        std::vector<QPointF>& curve = data.curves.emplace_back(PlotData::Curve{{}, range ? name : ""}).points;
        for (int i = 0; range && i <= parts; ++i)
            curve.push_back(on_f(std::lerp(range->low, range->high, 1.0 * i / parts)));
    };
    data.x.name = qt(run->scenario.field_names().front());
    data.y.name = "f(" + data.x.name + ')';
    add_curve("f", landscape.window, pixels / 3 + 1);
    add_curve("common tangent", landscape.phases, 1);
    add_curve("spinodal", landscape.spinodal, pixels / 6 + 1);
    data.marks = {{on_f(field.min), QString("The field's least value, %1").arg(field.min)},
                  {on_f(field.max), QString("The field's greatest value, %1").arg(field.max)}};
    data.rule = {field.mean, QString("mean %1").arg(field.mean, 0, 'g', 3)};
    data.note = qt(landscape.verdict);
    return data;
}

}  // namespace spinodal

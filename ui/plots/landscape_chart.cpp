#include "ui/plots/landscape_chart.hpp"

#include "engine/analysis/landscape.hpp"
#include "engine/model/editing/edits.hpp"
#include "engine/model/reading/compilation.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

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

PlotData DiagramChart::of(const Scenario& scenario, const Sample& sample, const std::string& name) {
    const std::vector<std::string> names = diagram_parameters(scenario);
    const Parameter* own = parameter_named(scenario, name);
    if (own == nullptr || std::ranges::count(names, name) == 0) return {};
    const FieldFigures& field = sample.fields.front();
    const std::vector<double> values = equations_of(scenario).parameters_at(sample.time);
    Parameter now = *own;
    now.value = values.at(own - scenario.parameters.data());

    Scenario basis = scenario;
    for (std::size_t i = 0; Parameter & parameter : basis.parameters) {
        const bool is_state = parameter.name == name || std::ranges::count(names, parameter.name) == 0;
        parameter.value =
            is_state ? 0 : QString::number(values[i], 'g', parameter.schedule.empty() ? 17 : 2).toDouble();
        ++i;
    }
    const bool is_in_view = parameter_ == name && now.value >= up_.low && now.value <= up_.high;
    if (basis != basis_ || !is_in_view) {
        const auto [low, high] = slider_ends(now);
        const Range up = is_in_view ? up_ : Range{low, high};
        diagram_ = phase_diagram(scenario, name, up, sample.time, field);
        std::tie(basis_, parameter_, across_, up_) =
            std::tuple(basis, name, Range{field.mean, field.mean}, up);
        for (const auto& region : diagram_.regions) {
            for (const PhaseDiagram::Level& level : region) {
                const Range ends = level.binodal.value_or(level.spinodal);
                across_ = {std::min(across_.low, ends.low), std::max(across_.high, ends.high)};
            }
        }
    }
    if (diagram_.regions.empty())
        return {.x = {},
                .y = {},
                .note = "f curves upwards for every " + qt(name) + " of the slider, so it has no spinodal."};

    const double spare = 0.04 * across_.width();
    PlotData data{{.name = "mean " + qt(scenario.field_names().front()),
                   .low = std::min(across_.low - spare, field.mean),
                   .high = std::max(across_.high + spare, field.mean)},
                  {.name = qt(name), .low = up_.low, .high = up_.high}};
    add_boundary(data, diagram_, {{}, "binodal", 1}, &PhaseDiagram::Level::binodal);
    add_boundary(data, diagram_, {{}, "spinodal", 2, Qt::DashLine}, &PhaseDiagram::Level::spinodal);
    data.handle = {{field.mean, now.value}, {}};
    EquationSystem model = equations_of(scenario);
    model.set_time(sample.time);
    const QString standing =
        has_landscape(model)
            ? qt(survey_landscape(model, grid_of(scenario), field).verdict).section(':', 0, 0)
            : "";
    if (!standing.contains(' ') && !standing.isEmpty()) data.note = standing + ". ";
    return data;
}

PlotData landscape_chart(const Scenario& scenario, const Sample& sample, int pixels) {
    PlotData data;
    if (scenario.field_count() > 1) {
        data.note = "f can be drawn for a model with one field.";
        return data;
    }
    EquationSystem model = equations_of(scenario);
    if (!has_landscape(model)) {
        data.note =
            "f tells what happens only in a plain gradient flow: one with no rate or source, whose energy "
            "holds neither derivatives nor the place.";
        return data;
    }
    model.set_time(sample.time);
    const FieldFigures& field = sample.fields.front();
    const Landscape landscape = survey_landscape(model, grid_of(scenario), field);

    const auto on_f = [&](double u) { return QPointF(u, model.at(model.f, u)); };
    const auto add_curve = [&](const QString& name, std::optional<Range> range, int parts) {
        std::vector<QPointF>& curve = data.curves.emplace_back(PlotData::Curve{{}, range ? name : ""}).points;
        for (int i = 0; range && i <= parts; ++i)
            curve.push_back(on_f(std::lerp(range->low, range->high, 1.0 * i / parts)));
    };
    data.x.name = qt(scenario.field_names().front());
    data.y.name = "f(" + data.x.name + ')';
    add_curve("f", landscape.window, pixels / 3 + 1);
    add_curve("common tangent", landscape.phases, 1);
    add_curve("spinodal", landscape.spinodal, pixels / 6 + 1);
    data.marks = {{on_f(field.min), "The field's least value, " + number_text(field.min)},
                  {on_f(field.max), "The field's greatest value, " + number_text(field.max)}};
    data.rule = {field.mean, "mean " + number_text(field.mean, 3)};
    data.note = qt(landscape.verdict);
    return data;
}

}  // namespace spinodal

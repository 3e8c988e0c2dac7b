#include "ui/plots/landscape_pane.hpp"

#include <cmath>

#include "engine/analysis/landscape.hpp"
#include "engine/runtime/setup.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

PlotData LandscapePane::gather(int pixels) const {
    PlotData data;
    const std::optional<RunStatus>& run = session().status().run;
    if (!run) return data;
    if (run->scenario.field_count() > 1) {
        data.note = "f can be drawn for a model with one field.";
        return data;
    }
    EquationSystem model(run->resolved);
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

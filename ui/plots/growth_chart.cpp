#include "ui/plots/growth_chart.hpp"

#include "engine/analysis/dispersion.hpp"
#include "engine/model/reading/compilation.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

PlotData growth_chart(const Scenario& scenario, const Sample& sample) {
    EquationSystem system = equations_of(scenario);
    system.set_time(sample.time);
    std::vector<double> means;
    std::ranges::transform(sample.fields, std::back_inserter(means), &FieldFigures::mean);
    const Dispersion found = dispersion_of(system, means);
    PlotData data{{with_unit("wavenumber k", inverse_of(scenario.units.length))},
                  {with_unit("growth rate", inverse_of(scenario.units.time))}};
    double highest = 0;
    for (int colour = 0; const Dispersion::Branch& branch : found.branches) {
        const bool oscillates = std::ranges::max(branch.frequency) > 0;
        const auto add = [&](const std::vector<double>& values, const char* name, Qt::PenStyle line) {
            PlotData::Curve& curve = data.curves.emplace_back(
                PlotData::Curve{{}, (name + (' ' + qt(branch.direction))).trimmed(), colour, line});
            for (std::size_t i = 0; i < values.size(); ++i) curve.points.emplace_back(found.k[i], values[i]);
            highest = std::max(highest, std::ranges::max(values));
        };
        add(branch.growth, oscillates ? "growth" : "", Qt::SolidLine);
        if (oscillates) add(branch.frequency, "frequency ω", Qt::DashLine);
        ++colour;
    }
    data.curves.push_back({{{0, 0}, {found.k.back(), 0}}, {}, PlotData::Curve::ink, Qt::DotLine});
    if (found.fastest) {
        data.rule = {found.fastest->k, QString("fastest %1").arg(found.fastest->k, 0, 'g', 3)};
        data.y.low = -highest;  // Fine waves die so fast that they would flatten the rest.
        data.y.high = 1.2 * highest;
    }
    data.note = qt(found.verdict);
    return data;
}

PlotData GrowthPane::gather(int /*pixels*/) const {
    const std::optional<RunStatus>& run = session().status().run;
    if (!run) return {};
    QString state = QString::number(run->sample.time);
    for (const FieldFigures& field : run->sample.fields) state += QString(" %1").arg(field.mean);
    const bool is_resting =
        session().status().running && since_drawn_.isValid() && !since_drawn_.hasExpired(rest_);
    if (run->scenario == basis_.first && (state == basis_.second || is_resting)) return drawn_;
    basis_ = {run->scenario, state};
    since_drawn_.start();
    drawn_ = growth_chart(run->scenario, run->sample);
    rest_ = std::max<qint64>(300, 30 * since_drawn_.elapsed());
    return drawn_;
}

}  // namespace spinodal

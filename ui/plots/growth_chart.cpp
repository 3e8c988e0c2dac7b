#include "ui/plots/growth_chart.hpp"

#include "engine/analysis/dispersion.hpp"
#include "engine/model/reading/compilation.hpp"
#include "ui/widgets/labels.hpp"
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
        data.rule = {found.fastest->k, "fastest " + number_text(found.fastest->k, 3)};
        data.y.low = -highest;  // Fine waves die so fast that they would flatten the rest.
        data.y.high = 1.2 * highest;
    }
    data.note = qt(found.verdict);
    return data;
}

}  // namespace spinodal

#include "ui/plots/study_charts.hpp"

#include "engine/run/simulation/setup.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

PlotData::Axis time_axis(const Scenario& scenario) {
    return {with_unit("time t", scenario.units.time), true};
}

PlotData::Axis length_axis(const Scenario& scenario) {
    return {with_unit("length L", scenario.units.length), true};
}

QString field_name(const Scenario& scenario) {
    return qt(scenario.field_names()[scenario.shown_index()]);
}

/// The very start tells nothing about coarsening.
double first_time_shown(double last, Range window) {
    return std::min(last / 1000, window.low / 2);
}

std::vector<QPointF> sampled(const Coarsening& coarsening, const std::function<double(double)>& value) {
    constexpr int parts = 150;
    const double last = coarsening.lengths[0].times.back();
    const double first = first_time_shown(last, coarsening.window);
    std::vector<QPointF> points;
    for (int i = 0; i <= parts && last > 0; ++i) {
        const double time = last * std::pow(first / last, 1 - static_cast<double>(i) / parts);
        if (const double y = value(time); !std::isnan(y)) points.emplace_back(time, y);
    }
    return points;
}

/// What puts a measure on the axis of lengths. One that is no length is drawn to end at 0.6 of 2π/⟨k⟩, so
/// that only its slope counts.
double factor_for(const LengthKind& kind, const Series& series, const Series& length) {
    if (kind.is_a_length) return 1;
    for (std::size_t i = series.values.size(); i-- > 0;) {
        if (const double ratio = length.values[i] / series.values[i]; std::isfinite(ratio))
            return 0.6 * ratio;
    }
    return NAN;
}

QString scaled_label(const LengthKind& kind) {
    return QString(kind.label) + (kind.is_a_length ? "" : ", scaled");
}

/// Black, and dashed.
PlotData::Curve law_curve(const PowerLaw& law, double factor = 1) {
    const auto [from, to] = law.window;
    return {
        {{from, factor * law.at(from)}, {to, factor * law.at(to)}}, {}, PlotData::Curve::ink, Qt::DashLine};
}

void mark_window(PlotData& data, const Coarsening& coarsening) {
    if (coarsening.window.width() > 0) data.span = coarsening.window;
    if (coarsening.finite_size_time) data.rule = {*coarsening.finite_size_time, "finite size"};
    data.note = QString("Fitted from t = %1 to %2. ")
                    .arg(number_text(coarsening.window.low, 5), number_text(coarsening.window.high, 5)) +
                qt(coarsening.warning());
}

PlotData::Curve outline(const Histogram& histogram, double scale) {
    const auto edge = [&](std::size_t i) {
        return histogram.range.low + histogram.range.width() * static_cast<double>(i) /
                                         static_cast<double>(histogram.counts.size());
    };
    std::vector<QPointF> points{{edge(0), 0}};
    for (std::size_t i = 0; i < histogram.counts.size(); ++i)
        points.insert(points.end(),
                      {{edge(i), histogram.counts[i] * scale}, {edge(i + 1), histogram.counts[i] * scale}});
    points.emplace_back(histogram.range.high, 0);
    return {points};
}

}  // namespace

PlotData measures_chart(const Scenario& scenario, const std::vector<Row>& rows) {
    PlotData data{{with_unit("time t", scenario.units.time)}, {"mean"}};
    for (const std::string& name : curve_names(scenario)) {
        Series series;
        for (const Row& row : rows)
            series.add(row.sample.time, curve_values(scenario, row.sample)[data.curves.size()]);
        data.curves.push_back(overlay_curve({name, series}));
    }
    name_measures(data, scenario);
    return data;
}

void name_measures(PlotData& data, const Scenario& scenario) {
    const std::vector<std::string> names = curve_names(scenario);
    // The members of a family are alike.
    const bool are_alike =
        scenario.measure_columns().empty() &&
        std::ranges::any_of(scenario.fields, [](const Field& field) { return field.count.has_value(); });
    for (std::size_t i = 0; i < data.curves.size(); ++i) {
        data.curves[i].name = qt(names.at(i));
        data.curves[i].is_foreign = false;
        if (are_alike) continue;
        data.curves[i].strip = i;
        data.strips << data.curves[i].name;
    }
}

QString of_shown_field(const Scenario& scenario) {
    return scenario.field_count() > 1 ? " of " + field_name(scenario) : "";
}

std::vector<std::string> curve_names(const Scenario& scenario) {
    const std::vector<std::string> names = scenario.measure_columns();
    return names.empty() ? scenario.field_names() : names;
}

std::vector<double> curve_values(const Scenario& scenario, const Sample& sample) {
    std::vector<double> values;
    for (const std::string& name : scenario.measure_columns()) values.push_back(sample.measure(name));
    if (values.empty())
        std::ranges::transform(sample.fields, std::back_inserter(values), &FieldFigures::mean);
    return values;
}

PlotData lengths_chart(const Scenario& scenario, const std::vector<Row>& rows) {
    const Coarsening coarsening(scenario, rows);
    PlotData data{time_axis(scenario), length_axis(scenario)};
    std::vector<PlotData::Curve> laws;
    for (std::size_t i = 0; i < length_kinds.size(); ++i) {
        const std::optional<PowerLaw>& law = coarsening.laws.at(i);
        const Series& series = coarsening.lengths.at(i);
        const double factor = factor_for(length_kinds.at(i), series, coarsening.lengths[0]);
        data.curves.push_back({sampled(coarsening, [&](double time) { return factor * series.at(time); }),
                               scaled_label(length_kinds.at(i)) +
                                   (law ? QString(" ∝ t^%1").arg(law->exponent, 0, 'f', 3) : "")});
        if (law) laws.push_back(law_curve(*law, factor));
    }
    data.curves.insert(data.curves.end(), laws.begin(), laws.end());
    mark_window(data, coarsening);
    return data;
}

PlotData slope_chart(const Scenario& scenario, const std::vector<Row>& rows) {
    const Coarsening coarsening(scenario, rows);
    PlotData data{time_axis(scenario), {"d ln L / d ln t"}};
    for (std::size_t i = 0; i < length_kinds.size(); ++i)
        data.curves.push_back(
            {sampled(coarsening, [&](double time) { return local_slope(coarsening.lengths.at(i), time); }),
             length_kinds.at(i).label});
    data.curves.push_back(
        {sampled(coarsening, [](double) { return 1.0 / 3; }), "1/3", PlotData::Curve::ink, Qt::DashLine});
    mark_window(data, coarsening);
    return data;
}

PlotData histogram_chart(const Scenario& scenario, const DeviceField& field) {
    const Histogram histogram = histogram_of(field, 64);
    const double total = std::accumulate(histogram.counts.begin(), histogram.counts.end(), 0.0);
    return {{field_name(scenario)}, {"share of the points (%)"}, {outline(histogram, 100 / total)}};
}

PlotData droplets_chart(const Scenario& scenario, const DeviceField& field) {
    const Droplets droplets = find_droplets(field, scenario.droplet_threshold, scenario.droplet_phase);
    PlotData data{{with_unit("equivalent radius", scenario.units.length)},
                  {"droplets"},
                  {outline(droplets.size_distribution(), 1)}};
    if (!droplets.radii.empty())
        data.rule = {droplets.mean_radius(), "mean " + number_text(droplets.mean_radius(), 3)};
    data.note =
        QString("%1 %2 with %3 %4 %5, filling %6%, at t = %7.")
            .arg(QString::number(droplets.radii.size()), droplets.radii.size() == 1 ? "droplet" : "droplets",
                 with_symbols(field_name(scenario)), droplets.above ? ">" : "≤",
                 number_text(droplets.threshold, 3), QString::number(100 * droplets.fraction, 'f', 1),
                 number_text(field.time()));
    if (droplets.wrapping > 0) data.note += ' ' + qt(droplets.wrapping_note());
    return data;
}

PlotData profile_chart(const Scenario& scenario, const DeviceField& on_device,
                       const std::array<std::array<double, 3>, 2>& line) {
    const FieldValues field{on_device.grid(), on_device.read(), on_device.time()};
    const auto& [from, to] = line;
    double points = 1;
    for (int axis = 0; axis < field.grid.axes; ++axis)
        points = std::max(points, std::abs(to.at(axis) - from.at(axis)) / field.grid.spacing(axis));
    const int parts = qRound(std::min(points, 8192.0));
    PlotData data{
        {with_unit("distance along the line", scenario.units.length)}, {field_name(scenario)}, {{}}};
    for (int i = 0; i <= parts; ++i) {
        const double share = static_cast<double>(i) / parts;
        data.curves[0].points.emplace_back(
            share * std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]),
            field.at({std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
                      std::lerp(from[2], to[2], share)}));
    }
    return data;
}

PlotData sweep_chart(const Scenario& scenario, const SweepResults& results) {
    constexpr std::size_t most_curves = 10;
    const bool several = results.ensembles.size() > 1;
    PlotData data{time_axis(scenario), length_axis(scenario)};
    if (several) data.y.name = with_unit("length 2π/⟨k⟩", scenario.units.length);
    std::vector<PlotData::Curve> laws;
    for (const SweepResults::Ensemble& ensemble : results.ensembles) {
        const auto series_of = [&](const std::vector<Estimate>& means) {
            Series series;
            for (std::size_t i = 0; i < means.size(); ++i) series.add(ensemble.times[i], means[i].mean);
            return series;
        };
        for (std::size_t kind = 0; kind < (several ? 1 : length_kinds.size()) && !ensemble.times.empty() &&
                                   data.curves.size() < most_curves;
             ++kind) {
            const std::vector<Estimate>& means =
                ensemble.means.at(length_column(length_kinds.at(kind), scenario));
            PlotData::Curve& curve = data.curves.emplace_back(
                PlotData::Curve{{}, several ? qt(ensemble.name) : scaled_label(length_kinds.at(kind))});
            const Series mean = series_of(means);
            const double factor =
                factor_for(length_kinds.at(kind), mean,
                           series_of(ensemble.means.at(length_column(length_kinds[0], scenario))));
            for (std::size_t i = 0; i < means.size(); ++i) {
                if (ensemble.times[i] < first_time_shown(ensemble.times.back(), ensemble.window)) continue;
                curve.points.emplace_back(ensemble.times[i], factor * means[i].mean);
                curve.errors.push_back(i % 2 == 0 ? factor * means[i].error : NAN);
            }
            const Estimate& exponent = ensemble.exponents.at(kind);
            const Range interval = ensemble.intervals.at(kind);
            if (exponent.count > 0)
                curve.name += QString(several ? ": ∝ t^%1" : " ∝ t^%1").arg(exponent.mean, 0, 'f', 3);
            if (exponent.count > 1)
                curve.name +=
                    QString(" (%1 to %2)").arg(interval.low, 0, 'f', 3).arg(interval.high, 0, 'f', 3);
            if (const std::optional<PowerLaw> law = fit_power_law(mean, ensemble.window))
                laws.push_back(law_curve(*law, factor));
            data.span = ensemble.window;
        }
    }
    data.curves.insert(data.curves.end(), laws.begin(), laws.end());
    return data;
}

PlotData::Curve overlay_curve(const Overlay& overlay) {
    const std::vector<double>& times = overlay.energy.times;
    const double column = (times.back() - times.front()) / 1000;
    PlotData::Curve curve{.points = {}, .name = qt(overlay.name), .is_foreign = true};
    for (std::size_t i = 0; i < times.size(); ++i) {
        const double last = i > 0 ? curve.points.back().x() : 0;
        if (times.size() < 2000 || i == 0 || i + 1 == times.size() ||
            times[i] - last > std::min(column, std::abs(last) / 50))
            curve.points.emplace_back(times[i], overlay.energy.values[i]);
    }
    return curve;
}

}  // namespace spinodal

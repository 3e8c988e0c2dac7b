#include "ui/plots/history_chart.hpp"

#include <cmath>

#include "engine/analysis/power_law.hpp"
#include "engine/io/results/columns.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

using Values = std::vector<double>;

/// The times at which equal columns of the axis start, with one more column on either side.
Values column_starts(Range times, int columns, bool log) {
    Values starts{0};
    for (int i = 0; i <= columns && times.width() > 0; ++i) {
        const double share = static_cast<double>(i) / columns;
        starts.push_back(log ? times.low * std::pow(times.high / times.low, share)
                             : std::lerp(times.low, times.high, share));
    }
    return starts;
}

/// Of the first change that was made while the run was under way.
std::optional<double> first_tweak(const History& history) {
    for (const std::size_t place : history.changes()) {
        const Row& row = history.rows()[place];
        if (row.sample.time > 0 && !row.change.starts_with("time.end ")) return row.sample.time;
    }
    return std::nullopt;
}

}  // namespace

const std::vector<HistoryTopic>& history_topics() {
    static const std::vector<HistoryTopic> topics{
        {.name = "energy",
         .title = "Energy",
         .axis = "free energy F",
         .values = [](const Scenario&, const Sample& sample) { return Values{sample.energy}; },
         .unit = &Units::energy},
        {.name = "measures", .title = "Measures", .axis = "mean", .values = curve_values},
        {.name = "steps",
         .title = "Step size",
         .axis = "step Δt",
         .values = [](const Scenario&,
                      const Sample& sample) { return Values{sample.step > 0 ? sample.dt : NAN}; },
         .unit = &Units::time,
         .log = true},
        {.name = "iterations",
         .title = "Iterations",
         .axis = "iterations per step",
         .values =
             [](const Scenario&, const Sample& sample) {
                 return sample.step > 0 ? Values{1.0 * sample.cg_iterations, 1.0 * sample.newton_iterations}
                                        : Values{};
             },
         .names = {"linear", "Newton"}},
        {.name = "probes",
         .title = "Probes",
         .axis = "probed value",
         .values = [](const Scenario& scenario,
                      const Sample& sample) { return sample.fields[scenario.shown_index()].probes; },
         .of_field = true},
        {.name = "length",
         .title = "Length",
         .axis = "length 2π/⟨k⟩",
         .values =
             [](const Scenario& scenario, const Sample& sample) {
                 return Values{sample.fields[scenario.shown_index()].length.value_or(NAN)};
             },
         .unit = &Units::length,
         .log = true,
         .of_field = true}};
    return topics;
}

double start_of_log_time(const std::vector<QPointF>& curve) {
    std::vector<QPointF> points;
    std::ranges::copy_if(curve, std::back_inserter(points),
                         [](QPointF point) { return std::abs(point.x()) + std::abs(point.y()) < 1e300; });
    if (points.empty()) return 0;
    // Well before the curve has come half its way. A quick first drop, as of the noise in a start, is left
    // out.
    const auto [lowest, highest] = std::ranges::minmax(points, {}, &QPointF::y);
    const auto moved = std::ranges::find_if(points, [&, way = highest.y() - lowest.y()](QPointF point) {
        return std::abs(point.y() - points.front().y()) >= way / 2;
    });
    const double last = points.back().x();
    if (moved == points.begin()) return 0;
    // However sparse the points are, the one that it falls from stays.
    return std::clamp(std::min(moved->x() / 30, std::prev(moved)->x()), last / 1e6,
                      std::max(last / 1e6, last / 100));
}

PlotData history_chart(const HistoryTopic& topic, const Scenario& scenario, const History& history,
                       TimeAxis time, int pixels, std::span<const Sample* const> between) {
    const std::vector<Row>& rows = history.rows();
    const std::optional<double> tweak = first_tweak(history);
    const bool log = time.log.value_or(!tweak);
    PlotData data{{with_unit("time t", scenario.units.time), log},
                  {with_unit(topic.axis + (topic.of_field ? of_shown_field(scenario) : ""),
                             topic.unit != nullptr ? scenario.units.*topic.unit : ""),
                   topic.log}};
    data.is_of_time = true;
    if (rows.empty()) return data;
    const auto started =
        std::ranges::partition_point(rows, [](const Row& row) { return row.sample.time <= 0; });
    const Range whole{log && started != rows.end() ? started->sample.time : 0, rows.back().sample.time};
    if (log && time.low <= 0) time.low.reset();
    // Half as much of what went before as has come since.
    if (!time.low && !time.log && tweak)
        time.low = std::max(0.0, *tweak - std::max(whole.high - *tweak, *tweak / 5) / 2);

    const Range shown{std::max(whole.low, time.low.value_or(0)),
                      std::min(whole.high, time.high.value_or(INFINITY))};
    const auto add = [&](const Sample& sample) {
        const Values values = topic.values(scenario, sample);
        data.curves.resize(std::max(data.curves.size(), values.size()));
        for (std::size_t i = 0; i < values.size(); ++i)
            data.curves[i].points.emplace_back(sample.time, values[i]);
        return !values.empty();
    };
    auto next = between.begin();
    for (const std::size_t place : history.outline(column_starts(shown, std::max(1, pixels / 3), log))) {
        const Row& row = rows[place];
        for (; next != between.end() && (*next)->step <= row.sample.step; ++next) {
            if ((*next)->step < row.sample.step) add(**next);
        }
        if (add(row.sample) && !row.change.empty())
            data.marks.push_back({data.curves[0].points.back(),
                                  "t = " + number_text(row.sample.time) + ": " + qt(row.change)});
    }
    std::for_each(next, between.end(), [&](const Sample* sample) { add(*sample); });
    for (int i = 0; data.curves.size() > 1 && i < std::ssize(data.curves); ++i)
        data.curves[i].name = topic.names.value(i, QString::number(i + 1));
    if (topic.name == "measures") name_measures(data, scenario);

    if (log && !time.low && !data.curves.empty()) {
        if (const double start = start_of_log_time(data.curves[0].points); start > whole.low)
            time.low = start;
    }
    if (time.low < time.high.value_or(whole.high)) data.x.low = time.low;
    data.x.high = time.high;
    return data;
}

void add_error_bands(PlotData& chart, const HistoryTopic& topic, const Scenario& scenario,
                     const Verification& found) {
    const Columns columns(scenario);
    std::vector<Series> errors(chart.curves.size());
    for (std::size_t look = 0; look < found.times.size(); ++look) {
        // The topic picks its figures out of a row of errors, as it does out of one of values.
        Values row;
        for (const std::string& name : columns.names()) {
            const auto column = std::ranges::find(found.columns, name, &Verification::Column::name);
            row.push_back(
                column == found.columns.end() ? 0 : column->time_errors[look] + column->grid_errors[look]);
        }
        const Values own = topic.values(scenario, columns.sample(row));
        for (std::size_t i = 0; i < std::min(own.size(), errors.size()); ++i)
            errors[i].add(found.times[look], own[i]);
    }
    for (std::size_t i = 0; i < errors.size(); ++i) {
        for (const QPointF& point : chart.curves[i].points)
            chart.curves[i].band.push_back(errors[i].at(point.x()));
    }
}

}  // namespace spinodal

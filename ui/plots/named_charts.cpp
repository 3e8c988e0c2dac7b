#include "ui/plots/named_charts.hpp"

#include <fmt/format.h>

#include "ui/plots/growth_chart.hpp"
#include "ui/plots/history_chart.hpp"
#include "ui/plots/landscape_chart.hpp"
#include "ui/plots/structure_chart.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr int print_pixels = 1500;

PlotData profile_for(const Drawing& panel, const ChartSource& source) {
    const std::size_t axes = source.scenario.size.size();
    if (panel.line.size() != 2 * axes)
        throw InputError(fmt::format(
            "A profile needs a line, with the {} coordinates of its start and then those of its end.", axes));
    std::array<std::array<double, 3>, 2> line{};
    for (std::size_t i = 0; i < 2 * axes; ++i) line.at(i / axes).at(i % axes) = panel.line[i];
    return profile_chart(source.scenario, source.field(), line);
}

struct Maker {
    ChartName name;
    PlotData (*make)(const Drawing&, const ChartSource&);
};

const std::vector<Maker>& makers() {
    using Source = const ChartSource&;
    static const std::vector<Maker> all{
        {{"structure", "Structure factor"},
         [](const Drawing& panel, Source run) {
             return present_structure_chart(run.scenario, run.history.rows(),
                                            {run.sample.time, run.structure}, panel.times, {}, print_pixels,
                                            panel.x_scale != "linear");
         }},
        {{"growth", "Growth rate"},
         [](const Drawing&, Source run) { return growth_chart(run.scenario, run.sample); }},
        {{"phases", "Free energy density"},
         [](const Drawing&, Source run) { return landscape_chart(run.scenario, run.sample, print_pixels); }},
        {{"lengths", "Lengths"},
         [](const Drawing&, Source run) { return lengths_chart(run.scenario, run.history.rows()); }},
        {{"slope", "Local slope"},
         [](const Drawing&, Source run) { return slope_chart(run.scenario, run.history.rows()); }},
        {{"collapse", "S(k) collapse"},
         [](const Drawing&, Source run) { return collapse_chart(run.scenario, run.history.rows()); }},
        {{"histogram", "Histogram"},
         [](const Drawing&, Source run) { return histogram_chart(run.scenario, run.field()); }},
        {{"droplets", "Droplets"},
         [](const Drawing&, Source run) { return droplets_chart(run.scenario, run.field()); }},
        {{"profile", "Line profile"}, profile_for}};
    return all;
}

}  // namespace

std::vector<ChartName> chart_names(const Scenario& scenario) {
    std::vector<ChartName> names;
    for (const HistoryTopic& topic : history_topics()) {
        if (!(topic.name == "energy" && scenario.free_energy.empty()) &&
            !(topic.name == "probes" && scenario.probes.empty()))
            names.push_back({topic.name, topic.title});
    }
    std::ranges::transform(makers(), std::back_inserter(names), &Maker::name);
    for (const std::string& parameter : diagram_parameters(scenario))
        names.push_back({std::string(diagram_prefix) + parameter, "Phase diagram of " + qt(parameter)});
    return names;
}

PlotData chart_for(const Drawing& panel, const ChartSource& source) {
    if (std::ranges::count(chart_names(source.scenario), panel.show, &ChartName::name) == 0)
        throw InputError(fmt::format("This scenario has no chart \"{}\".", panel.show));
    PlotData data;
    if (const auto topic = std::ranges::find(history_topics(), panel.show, &HistoryTopic::name);
        topic != history_topics().end()) {
        TimeAxis time;
        if (!panel.x_scale.empty()) time.log = panel.x_scale == "log";
        if (!panel.x.empty()) std::tie(time.low, time.high) = std::pair(panel.x[0], panel.x[1]);
        data = history_chart(*topic, source.scenario, source.history, time, print_pixels);
    } else if (panel.show.starts_with(diagram_prefix)) {
        data = DiagramChart().of(source.scenario, source.sample, panel.show.substr(diagram_prefix.size()));
    } else {
        data = std::ranges::find(makers(), panel.show, [](const Maker& maker) {
                   return maker.name.name;
               })->make(panel, source);
    }
    set_axes(data, panel);
    return data;
}

void set_axes(PlotData& data, const Drawing& panel) {
    for (const auto& [axis, scale, ends] :
         {std::tuple(&data.x, panel.x_scale, panel.x), {&data.y, panel.y_scale, panel.y}}) {
        if (!scale.empty() && std::exchange(axis->log, scale == "log") != axis->log)
            axis->low = axis->high = std::nullopt;
        if (!ends.empty()) std::tie(axis->low, axis->high) = std::pair(ends[0], ends[1]);
        if (const char* fault = axis->fault())
            throw InputError(fmt::format("In the chart \"{}\": {}", panel.show, fault));
    }
}

}  // namespace spinodal

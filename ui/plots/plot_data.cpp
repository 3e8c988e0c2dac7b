#include "ui/plots/plot_data.hpp"

#include <map>

#include "engine/io/results/csv.hpp"

namespace spinodal {

const char* PlotData::Axis::fault() const {
    for (const std::optional<double>& end : {low, high}) {
        if (end && !(std::abs(*end) < 1e300)) return "The ends of an axis are finite numbers.";
        if (end && log && *end <= 0) return "The ends of a logarithmic axis are above 0.";
    }
    return low && high && *low >= *high ? "The low end comes first." : nullptr;
}

std::string PlotData::csv() const {
    std::string table =
        "curve," + text_cell(x.name.toStdString()) + ',' + text_cell(y.name.toStdString()) + '\n';
    for (const Curve& curve : curves) {
        for (const QPointF& point : curve.points)
            table += text_cell(curve.name.toStdString()) + ',' + number_cell(point.x()) + ',' +
                     number_cell(point.y()) + '\n';
    }
    return table;
}

PlotData overlaid(std::vector<PlotData> charts, const QStringList& labels, std::size_t chosen) {
    constexpr std::array styles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    PlotData all = charts.at(chosen);
    if (charts.size() == 1) return all;
    all.curves.clear();
    all.marks.clear();
    for (int run = 0; PlotData & chart : charts) {
        // The curves of one run differ by their dashes, as they did by their colours.
        std::map<std::size_t, std::vector<int>> colours;
        for (int number = 0; PlotData::Curve & curve : chart.curves) {
            const int colour = curve.colour == -1 ? number : curve.colour;
            ++number;
            if (curve.strip < static_cast<std::size_t>(chart.strips.size())) {
                const QString& strip = chart.strips[static_cast<qsizetype>(curve.strip)];
                if (!all.strips.contains(strip)) all.strips << strip;
                curve.strip = all.strips.indexOf(strip);
                if (curve.name == strip) curve.name.clear();
            }
            if (colour != PlotData::Curve::ink && !curve.is_foreign) {
                std::vector<int>& seen = colours[curve.strip];
                const auto place = static_cast<std::size_t>(std::ranges::find(seen, colour) - seen.begin());
                if (place == seen.size() || !curve.name.isEmpty())
                    curve.name = labels[run] + (curve.name.isEmpty() ? "" : ": " + curve.name);
                if (place == seen.size()) seen.push_back(colour);
                if (curve.line == Qt::SolidLine) curve.line = styles.at(place % styles.size());
                curve.colour = run;
            }
            all.curves.push_back(std::move(curve));
        }
        std::ranges::move(chart.marks, std::back_inserter(all.marks));
        for (PlotData::Axis PlotData::*axis : {&PlotData::x, &PlotData::y}) {
            auto [low, high] = std::tie((all.*axis).low, (all.*axis).high);
            if (low && (chart.*axis).low) low = std::min(low, (chart.*axis).low);
            if (high && (chart.*axis).high) high = std::max(high, (chart.*axis).high);
        }
        ++run;
    }
    return all;
}

}  // namespace spinodal

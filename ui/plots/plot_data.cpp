#include "ui/plots/plot_data.hpp"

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

}  // namespace spinodal

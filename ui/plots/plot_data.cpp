#include "ui/plots/plot_data.hpp"

#include "engine/io/csv.hpp"

namespace spinodal {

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

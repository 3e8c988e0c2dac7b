#include "ui/plots/energy_pane.hpp"

#include <cmath>

#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// The times at which equal columns of the axis start.
std::vector<double> column_starts(const std::vector<Row>& rows, int columns, bool log) {
    const auto started =
        std::partition_point(rows.begin(), rows.end(), [](const Row& row) { return row.sample.time <= 0; });
    std::vector<double> starts{0};
    if (started == rows.end()) return starts;
    const double first = started->sample.time;
    const double last = rows.back().sample.time;
    for (int i = 0; i < columns; ++i) {
        const double share = static_cast<double>(i) / columns;
        starts.push_back(log ? first * std::pow(last / first, share) : std::lerp(first, last, share));
    }
    return starts;
}

}  // namespace

EnergyPane::EnergyPane(Session& session)
    : ChartPane(session, "energy", "Energy", {"t", true}, {"F", false}) {}

PlotData EnergyPane::gather(int pixels) const {
    const History& history = session().history();
    PlotData data{{"time t", log_x()}, {"free energy F", log_y()}, {{}}, {}, {}};
    for (const std::size_t place : history.outline(column_starts(history.rows(), pixels / 3, log_x()))) {
        const Row& row = history.rows()[place];
        const QPointF& point = data.curves[0].emplace_back(row.sample.time, row.sample.energy);
        if (!row.change.empty())
            data.marks.push_back({point, QString("t = %1: ").arg(point.x()) + qt(row.change)});
    }
    return data;
}

}  // namespace spinodal

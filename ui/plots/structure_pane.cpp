#include "ui/plots/structure_pane.hpp"

#include <cmath>

#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

StructurePane::StructurePane(Session& session)
    : ChartPane(session, "structure", "Structure", {"k", true}, {"S", true}) {}

PlotData StructurePane::gather(int pixels) const {
    PlotData data{{"wavenumber k", log_x()}, {"S(k)", log_y(), 10}, {{}}};
    const std::optional<RunStatus>& run = session().status().run;
    if (!run) return data;
    data.x.name = with_unit(data.x.name, inverse_of(run->scenario.units.length));
    data.y.name += of_shown_field(run->scenario);

    // Of the shells in one column of pixels, the highest stands for all.
    const std::vector<double>& k = run->structure.k;
    const std::vector<double>& s = run->structure.s;
    const auto column = [&](double wavenumber) {
        return std::floor(pixels * (log_x()
                                        ? std::log(wavenumber / k.front()) / std::log(k.back() / k.front())
                                        : wavenumber / k.back()));
    };
    std::vector<QPointF>& curve = data.curves[0].points;
    for (std::size_t i = 0; i < k.size(); ++i) {
        if (curve.empty() || column(k[i]) != column(curve.back().x())) {
            curve.emplace_back(k[i], s[i]);
        } else if (s[i] > curve.back().y()) {
            curve.back() = {k[i], s[i]};
        }
    }
    if (run->fastest_wavenumber)
        data.rule = {*run->fastest_wavenumber,
                     QString("fastest %1").arg(*run->fastest_wavenumber, 0, 'g', 3)};
    return data;
}

}  // namespace spinodal

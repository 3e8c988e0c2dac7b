#include "ui/plots/structure_chart.hpp"

#include <set>

#include "engine/analysis/lengths.hpp"
#include "engine/analysis/power_law.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

QString time_label(double time) {
    return "t = " + number_text(time, 4);
}

/// The first stored one after each of the last four doublings up to that time.
std::vector<TimedStructure> last_doublings(const Scenario& scenario, const std::vector<Row>& rows,
                                           double last) {
    std::vector<TimedStructure> found;
    for (const Row& row : rows) {
        if (row.structures && row.sample.time <= last &&
            has_doubled(found.empty() ? 0 : found.back().time, row.sample.time))
            found.push_back({row.sample.time, shown_structure(scenario, *row.structures)});
    }
    found.erase(found.begin(), found.end() - std::min<std::ptrdiff_t>(4, std::ssize(found)));
    return found;
}

/// Of the shells in one column of pixels, the highest stands for all.
std::vector<QPointF> shells_drawn(const StructureFactor& structure, int pixels, bool log_k) {
    const std::vector<double>& k = structure.k;
    const auto column = [&](double wavenumber) {
        return std::floor(pixels * (log_k ? std::log(wavenumber / k.front()) / std::log(k.back() / k.front())
                                          : wavenumber / k.back()));
    };
    std::vector<QPointF> curve;
    for (std::size_t i = 0; i < k.size(); ++i) {
        if (curve.empty() || column(k[i]) != column(curve.back().x())) {
            curve.emplace_back(k[i], structure.s[i]);
        } else if (structure.s[i] > curve.back().y()) {
            curve.back() = {k[i], structure.s[i]};
        }
    }
    return curve;
}

void add_measured(PlotData& data, const Scattering& measured, const std::vector<TimedStructure>& structures) {
    Scattering::Fit best;
    double time = 0;
    for (const TimedStructure& each : structures) {
        if (const Scattering::Fit fit = measured.fit(each.structure); fit.misfit < best.misfit)
            std::tie(best, time) = std::pair(fit, each.time);
    }
    const bool is_fitted = std::isfinite(best.scale);
    const double scale = is_fitted ? best.scale : 1;
    PlotData::Curve curve{.points = {}, .name = qt(measured.name), .line = Qt::NoPen, .is_foreign = true};
    for (const auto& [q, intensity, error] : measured.points) {
        curve.points.emplace_back(q, intensity / scale);
        curve.errors.push_back(error / scale);
    }
    if (!data.note.isEmpty()) data.note += ' ';
    data.note += is_fitted ? QString("%1 is %2 × S(k) at %3, by a fit to %4 points.")
                                 .arg(curve.name, number_text(scale, 4), time_label(time),
                                      QString::number(best.points))
                           : QString(
                                 "%1 is not scaled, since it has no intensity where there is an S(k). Its q "
                                 "runs from %2 to %3.")
                                 .arg(curve.name, number_text(measured.points.front().q, 3),
                                      number_text(measured.points.back().q, 3));
    data.curves.push_back(std::move(curve));
}

}  // namespace

std::vector<TimedStructure> structures_near(const Scenario& scenario, const std::vector<Row>& rows,
                                            const std::vector<double>& times) {
    std::set<const Row*> chosen;
    for (const double time : times) {
        const auto distance = [&](const Row& row) {
            return row.structures ? std::abs(row.sample.time - time) : INFINITY;
        };
        const auto nearest = std::ranges::min_element(rows, {}, distance);
        if (nearest != rows.end() && nearest->structures) chosen.insert(&*nearest);
    }
    std::vector<TimedStructure> found;
    found.reserve(chosen.size());
    for (const Row* row : chosen)
        found.push_back({row->sample.time, shown_structure(scenario, *row->structures)});
    return found;
}

PlotData structure_chart(const Scenario& scenario, const std::vector<TimedStructure>& structures,
                         const std::vector<Scattering>& measured, int pixels, bool log_k) {
    PlotData data{{with_unit("wavenumber k", inverse_of(scenario.units.length)), log_k}, {"S(k)", true, 10}};
    for (const TimedStructure& each : structures)
        data.curves.push_back({shells_drawn(each.structure, pixels, log_k), time_label(each.time)});
    for (const Scattering& curve : measured)
        add_measured(data, curve.in_unit(scenario.units.length), structures);
    return data;
}

PlotData present_structure_chart(const Scenario& scenario, const std::vector<Row>& rows,
                                 const TimedStructure& present, std::vector<double> times,
                                 const std::vector<Scattering>& measured, int pixels, bool log_k) {
    std::erase_if(times, [&](double time) { return time >= present.time; });
    std::vector<TimedStructure> structures = structures_near(scenario, rows, times);
    structures.insert(structures.begin(), present);
    PlotData data = structure_chart(scenario, structures, measured, pixels, log_k);
    if (data.curves.size() == 1) data.curves[0].name.clear();
    data.y.name +=
        scenario.is_shown_family() ? " of all " + qt(scenario.fields[0].name) : of_shown_field(scenario);
    return data;
}

PlotData structure_chart(const Scenario& scenario, const std::vector<Row>& rows, std::vector<double> times,
                         const std::vector<Scattering>& measured) {
    const std::vector<double> asked = times;
    if (asked.empty()) {
        times = {rows.back().sample.time};
        for (const TimedStructure& each : last_doublings(scenario, rows, times[0] / 1.5))
            times.push_back(each.time);
    }
    const std::vector<TimedStructure> structures = structures_near(scenario, rows, times);
    if (structures.empty()) throw InputError("This run has stored no S(k) yet.");
    constexpr int every_shell = 10'000'000;
    PlotData data = structure_chart(scenario, structures, measured, every_shell, true);
    const auto is_stored = [&](double time) {
        return std::ranges::count(structures, time, &TimedStructure::time) > 0;
    };
    if (!std::ranges::all_of(asked, is_stored))
        data.note =
            ("These are the nearest times that are stored. S(k) is stored at every output time. " + data.note)
                .trimmed();
    return data;
}

PlotData collapse_chart(const Scenario& scenario, const std::vector<Row>& rows) {
    PlotData data{{"k L", true}, {"S / (Lᵈ variance)", true, 6}};
    for (const auto& [time, structure] :
         last_doublings(scenario, rows, fit_window(scenario.fit, rows.back().sample.time).high)) {
        const StructureFactor scaled = rescaled(structure, grid_of(scenario));
        PlotData::Curve& curve = data.curves.emplace_back(PlotData::Curve{{}, time_label(time)});
        for (std::size_t i = 0; i < scaled.k.size() && scaled.k[i] < 60; ++i)
            curve.points.emplace_back(scaled.k[i], scaled.s[i]);
    }
    data.note = "With L = 2π/⟨k⟩. The curves agree where the pattern grows but keeps its look.";
    return data;
}

}  // namespace spinodal

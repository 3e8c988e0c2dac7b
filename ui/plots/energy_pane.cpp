#include "ui/plots/energy_pane.hpp"

#include <QMenu>
#include <QToolButton>

#include "ui/file_dialogs.hpp"
#include "ui/plots/axis_ranges.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/session.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

EnergyPane::EnergyPane(Session& session)
    : HistoryPane(session, "energy", "Energy", std::span(history_topics()).first(2)) {
    QToolButton* button =
        add_menu("compare", "Add", "Draw earlier runs or other people's tables beside this run.");
    QMenu* menu = button->menu();
    add_command(
        menu, "overlay_keep", "Keep this run's curve", "It stays on the chart after a reset.", {},
        [this, &session] {
            if (!session.history().rows().empty() && !session.scenario().free_energy.empty())
                add({{"run " + std::to_string(colours_ + 1), energy_series(session.history().rows())}});
        });
    add_command(menu, "overlay_file", "Add a CSV file or a checkpoint…", "Draw the energy that a file holds.",
                {}, [this] {
                    if (const QString path = ask_file_to_open(this, "Compare with",
                                                              table_filter + QString(";;Checkpoint (*.h5)"));
                        !path.isEmpty())
                        overlay_file(path);
                });
    add_command(menu, "overlay_clear", "Remove them all", "Leave only this run's curve.", {}, [this] {
        overlays_.clear();
        branch_.reset();
        colours_ = 0;
        refresh();
    });

    auto follow_scenario = [this, &session, button, kind = std::optional<std::pair<bool, bool>>()]() mutable {
        const bool has_energy = !session.scenario().free_energy.empty();
        const bool has_both = has_energy && !session.scenario().measure_columns().empty();
        if (std::exchange(kind, std::pair(has_energy, has_both)) != std::pair(has_energy, has_both))
            choose_topic(has_energy ? 0 : 1, has_both);
        button->setVisible(has_energy);
    };
    follow_scenario();
    connect(&session, &Session::scenario_changed, this, follow_scenario);

    for (const auto signal : {&Session::restarted, &Session::runs_changed})
        connect(&session, signal, this, [this] { branch_.reset(); });
    connect(&session, &Session::branched, this, [this](const std::vector<Row>& left) {
        if (left.front().sample.time == left.back().sample.time) return;
        branch_ = overlay_curve({"old branch", energy_series(left)});
        branch_->colour = PlotData::Curve::ink;
        branch_->line = Qt::DotLine;
    });
}

void EnergyPane::add_overlays(PlotData& data) const {
    if (topic().name != "energy" || data.curves.empty()) return;
    const std::size_t own = data.curves.size();
    for (PlotData::Curve curve : overlays_) {
        curve.colour += static_cast<int>(own) - 1;
        if (data.x.log && data.x.low && !ranges().typed(0).low)
            data.x.low = std::min(*data.x.low, std::max(start_of_log_time(curve.points), 1e-6 * *data.x.low));
        data.curves.push_back(std::move(curve));
    }
    if (branch_) data.curves.push_back(*branch_);
    if (own == 1 && data.curves.size() > 1) data.curves[0].name = "this run";
}

void EnergyPane::overlay_file(const QString& path) {
    read_table([&](const std::vector<std::string>& columns, const std::string& decimal) {
        add(read_overlays(path.toStdString(), columns, decimal));
    });
}

void EnergyPane::add(const std::vector<Overlay>& overlays) {
    ++colours_;
    for (const Overlay& overlay : overlays) overlays_.emplace_back(overlay_curve(overlay)).colour = colours_;
    show();
    refresh();
}

}  // namespace spinodal

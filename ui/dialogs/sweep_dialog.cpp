#include "ui/dialogs/sweep_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

#include "engine/model/reading/reader.hpp"
#include "engine/support/system/folder_lock.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/plots/plot.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/publish/sweep_figures.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

SweepDialog::SweepDialog(Session& session, QWidget* parent)
    : JobDialog(parent, "Sweep"), session_(session), plot_(new Plot) {
    add_note(
        "Runs the scenario from t = 0 for every combination of values and seeds. Started again in the same "
        "folder, it carries on.");
    for (std::size_t i = 0; i < varied_.size(); ++i) {
        auto& [key, values] = varied_.at(i);
        key = described(new QComboBox, i == 0 ? "sweep_key" : "sweep_key2", "The setting to vary.");
        values = described(new QLineEdit, i == 0 ? "sweep_values" : "sweep_values2",
                           "Its values, between commas. Without any, it stays as it is.");
        values->setPlaceholderText("values, such as 0.5, 1, 2");
        add(i == 0 ? "Vary" : "and", side_by_side({key, values}));
    }
    seeds_ = add_count("Seeds", "sweep_seeds",
                       "Runs of each combination, with the scenario's seed and those after it.", 1, 4,
                       SweepPlan::most_runs);
    add("End time", make_key_editor(session, "time.end"));
    add("Fit", make_key_editor(session, "analysis.fit"));
    folder_ = described(new QLineEdit, "sweep_folder", "The folder for the results. It is made if need be.");
    auto* browse = described(new QToolButton, "sweep_browse", "Choose the folder.");
    browse->setText("Choose…");
    add("Folder", side_by_side({folder_, browse}));
    overwrite_ = add("", described(new QCheckBox("Start afresh"), "sweep_overwrite",
                                   "Replace the runs that the folder holds."));
    plot_->setObjectName("sweep_plot");
    plot_->setMinimumHeight(16 * fontMetrics().height());
    plot_->hide();
    add_wide(plot_, 1);
    setMinimumWidth(fontMetrics().averageCharWidth() * 84);

    connect(browse, &QToolButton::clicked, this, [this] {
        if (const QString folder = ask_folder(this, "A folder for the sweep"); !folder.isEmpty())
            folder_->setText(folder);
    });
    connect(&session, &Session::scenario_changed, this, &SweepDialog::list_keys);
    list_keys();
    varied_[1].first->setCurrentIndex(1);
}

void SweepDialog::list_keys() {
    Scenario scenario = session_.scenario();
    QStringList paths;
    for (const Key& key : keys_of(scenario)) {
        if (key.effect >= Effect::live && key.path != "time.seed" && key.path != "output.probes")
            paths << qt(key.path);
    }
    std::stable_partition(paths.begin(), paths.end(),
                          [](const QString& path) { return path.startsWith("parameters."); });
    for (const auto& [key, values] : varied_) {
        const QString chosen = key->currentText();
        key->clear();
        key->addItems(paths);
        key->setCurrentText(chosen);
    }
}

JobDialog::Job SweepDialog::make_job() {
    if (folder_->text().trimmed().isEmpty()) throw InputError("Choose a folder for the results.");
    std::vector<std::string> varied;
    for (const auto& [key, values] : varied_) {
        if (!values->text().trimmed().isEmpty())
            varied.push_back((key->currentText() + '=' + values->text()).toStdString());
    }
    plot_->hide();
    return [this, varied, scenario = session_.scenario(), seeds = seeds_->value(), device = session_.device(),
            folder = std::filesystem::path(folder_->text().trimmed().toStdString()),
            overwrite = overwrite_->isChecked()](const Observer& observer) {
        const SweepPlan plan(
            [base = scenario](const std::vector<std::string>& keys) { return overridden(base, keys); },
            varied, seeds);
        run_sweep(folder, plan, {}, std::make_shared<Context>(device), overwrite, observer);
        const FolderLock lock(folder, FolderLock::Mode::wait);
        const SweepResults results = gather_sweep(folder, plan);
        write_contact_sheet(folder, plan, results);
        for (const std::string& line : results.lines()) observer.message(line);
        return [this, folder, results, shown = plan.scenario()] {
            overwrite_->setChecked(false);
            plot_->setVisible(results.finished() > 0);
            plot_->show_data(sweep_chart(shown, results));
            write_sweep_chart(folder, shown, results);
        };
    };
}

}  // namespace spinodal

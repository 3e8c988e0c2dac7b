#include "ui/dialogs/sweep_dialog.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/support/system/folder_lock.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/plots/plot.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/publish/sweep_figures.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

SweepDialog::SweepDialog(Session& session, SweepThumbnails::Opener open, QWidget* parent)
    : JobDialog(parent, "Sweep"),
      session_(session),
      thumbnails_(new SweepThumbnails(std::move(open))),
      plot_(new Plot) {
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
    end_ = add_line("End time", "sweep_end",
                    "Where each run of the sweep ends. The run in the window keeps its own.");
    fit_ = add_line("Fit", "sweep_fit", "The first and last time of the power-law fit, such as 200, 2000.");
    folder_ = described(new QLineEdit, "sweep_folder", "The folder for the results. It is made if need be.");
    auto* browse = described(new QToolButton, "sweep_browse", "Choose the folder.");
    browse->setText("Choose…");
    add("Folder", side_by_side({folder_, browse}));
    overwrite_ = add("", described(new QCheckBox("Start afresh"), "sweep_overwrite",
                                   "Replace the runs that the folder holds."));
    plot_->setObjectName("sweep_plot");
    plot_->setMinimumHeight(11 * fontMetrics().height());
    plot_->hide();
    thumbnails_->hide();
    add_result(thumbnails_, 2);
    add_wide(plot_, 1);
    setMinimumWidth(fontMetrics().averageCharWidth() * 136);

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
    const auto now = [&](const char* path, const char* otherwise) {
        const QString text = qt(key_text(find_key(scenario, path))).remove('[').remove(']');
        return text.isEmpty() ? otherwise : text;
    };
    end_->setPlaceholderText(now("time.end", "none yet"));
    fit_->setPlaceholderText(now("analysis.fit", "the last decade"));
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

void SweepDialog::finish_job() {
    thumbnails_->refresh();
}

JobDialog::Job SweepDialog::make_job() {
    if (folder_->text().trimmed().isEmpty()) throw InputError("Choose a folder for the results.");
    std::vector<std::string> varied;
    for (const auto& [key, values] : varied_) {
        if (!values->text().trimmed().isEmpty())
            varied.push_back((key->currentText() + '=' + values->text()).toStdString());
    }
    Edits own;
    if (number_in(*end_)) own.emplace_back("time.end", end_->text().trimmed().toStdString());
    if (const QString fit = fit_->text().remove('[').remove(']').trimmed(); !fit.isEmpty())
        own.emplace_back("analysis.fit", '[' + fit.toStdString() + ']');
    plot_->hide();
    return
        [this, varied, scenario = edited(session_.scenario(), own), seeds = seeds_->value(),
         device = session_.device(), folder = std::filesystem::path(folder_->text().trimmed().toStdString()),
         overwrite = overwrite_->isChecked()](const Observer& observer) {
            const auto shared_plan = std::make_shared<const SweepPlan>(
                [base = scenario](const std::vector<std::string>& keys) { return overridden(base, keys); },
                varied, seeds);
            const SweepPlan& plan = *shared_plan;
            QMetaObject::invokeMethod(this, [=, this] { thumbnails_->show_plan(folder, shared_plan); });
            // The sweep says something once it has started, and after each run.
            Observer watching = observer;
            watching.message = [&](const std::string& line) {
                observer.message(line);
                QMetaObject::invokeMethod(this, [this] { thumbnails_->refresh(); });
            };
            run_sweep(folder, plan, {}, std::make_shared<Context>(device), overwrite, watching);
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

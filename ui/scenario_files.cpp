#include "ui/scenario_files.hpp"

#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>

#include "engine/device/compute/failure.hpp"
#include "engine/io/results/checkpoint.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/run/study/origin.hpp"
#include "engine/support/system/file.hpp"
#include "ui/dialogs/gallery.hpp"
#include "ui/dialogs/import_dialog.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/file_writer.hpp"
#include "ui/session.hpp"
#include "ui/widgets/choice_dialog.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr const char* scenario_filter = "Scenario (*.toml)";
constexpr int files_remembered = 10;
constexpr double seconds_worth_a_question = 300;

}  // namespace

ScenarioFiles::ScenarioFiles(Session& session, FileWriter& writer, QWidget* window)
    : QObject(window),
      session_(session),
      writer_(writer),
      window_(window),
      recent_(new QMenu("Open &recent", window)) {
    recent_->setObjectName("recent");
    connect(recent_, &QMenu::aboutToShow, this, &ScenarioFiles::list_recent);
    connect(&session, &Session::opened, this, [this] { remember(session_.path()); });
    connect(&session, &Session::picture_chosen, this, &ScenarioFiles::import_again, Qt::QueuedConnection);
    remember(session.path());
}

void ScenarioFiles::open(const QString& path) {
    try {
        if (is_checkpoint(path.toStdString())) {
            Checkpoint checkpoint = read_checkpoint(path.toStdString());
            if (may_discard()) session_.open(std::move(checkpoint), path);
        } else if (QFileInfo(path).isDir() ||
                   (matches(picture_filter, path) && !matches(table_filter, path))) {
            import(path);
        } else {
            const ScenarioText text = load_text(path.toStdString());
            const Scenario scenario = read_scenario(text.toml, path.toStdString(), {}, text.folder);
            if (may_discard()) session_.open(scenario, path, text);
        }
    } catch (const DamagedCheckpoint& error) {
        const QString offer = QString(" Open the checkpoint before it, at t = %1?").arg(error.previous_time);
        QMessageBox question(QMessageBox::Warning, "Damaged checkpoint", qt(error.damage) + offer,
                             QMessageBox::Open | QMessageBox::Cancel, window_);
        question.setTextFormat(Qt::PlainText);
        if (question.exec() == QMessageBox::Open) open(qt(error.previous.string()));
    } catch (const std::exception& error) {
        emit failed(qt(explain(error)));
    }
}

void ScenarioFiles::ask_and_open() {
    if (const QString path = ask_file_to_open(window_, "Open", "Scenario or checkpoint (*.toml *.h5)");
        !path.isEmpty())
        open(path);
}

void ScenarioFiles::ask_for_preset() {
    Gallery gallery(window_);
    if (gallery.exec() == QDialog::Accepted && may_discard())
        session_.open(gallery.chosen(), {}, {gallery.chosen_text(), {}});
}

void ScenarioFiles::ask_and_import() {
    if (const QString path = ask_file_to_open(window_, "Start from a picture", picture_filter);
        !path.isEmpty())
        import(path);
}

void ScenarioFiles::ask_and_import_slices() {
    if (const QString path = ask_folder(window_, "A folder of slices"); !path.isEmpty()) import(path);
}

void ScenarioFiles::import(const QString& path) {
    try {
        ask_how_to_read({.file = path.toStdString(), .contents = Contents::of(path.toStdString())},
                        session_.scenario(), nullptr);
    } catch (const std::exception& error) {
        emit failed(qt(explain(error)));
    }
}

void ScenarioFiles::import_again(const std::string& key) {
    // The dialog is for the field that the view picks.
    Scenario scenario = session_.scenario();
    for (const RunField& field : session_.scenario().run_fields()) {
        if (field.table == nullptr || field_key(*field.table, "initial") != key) continue;
        const Source earlier = field.table->initial;
        if (scenario.field_count() > 1) scenario.shown_field = field.name;
        try {
            ask_how_to_read({.file = earlier.file, .reading = earlier.reading, .contents = earlier.contents},
                            scenario, &earlier);
        } catch (const std::exception& error) {
            emit failed(qt(explain(error)));
        }
        return;
    }
}

void ScenarioFiles::ask_how_to_read(Source file, const Scenario& scenario, const Source* earlier) {
    if (is_raw_file(file.file) && file.reading.size.empty()) {
        file.reading.size = ask_raw_size(window_);
        if (file.reading.size.empty()) return;
    }
    std::optional<Raster> raster;
    while (!raster) {
        try {
            raster = file.decoded();
        } catch (const OpenChoice& choice) {
            const std::optional<std::string> answer = ask_choice(window_, choice);
            if (!answer) return;
            using enum OpenChoice::Topic;
            (choice.topic == field  ? file.reading.field
             : choice.topic == type ? file.reading.type
                                    : file.reading.decimal) = *answer;
        }
    }
    if (const std::optional<Scenario> run = scenario_behind(file.file, *raster))
        raster->calibration = calibration_of(*run);
    ImportDialog dialog(std::move(file), std::move(*raster), scenario,
                        session_.phases(scenario.shown_index()), window_);
    if (earlier != nullptr) dialog.start_from(*earlier);
    // Any other run is closed with its scenario.
    if (dialog.exec() == QDialog::Accepted && may_discard(session_.run_count() == 1))
        session_.restart_with(dialog.scenario());
}

bool ScenarioFiles::save() {
    return session_.path().isEmpty() || is_checkpoint(session_.path().toStdString())
               ? save_as()
               : save_to(session_.path());
}

bool ScenarioFiles::save_as() {
    return save_to(
        ask_file_to_write(window_, "Save the scenario", suggestion("scenario"), {scenario_filter}));
}

bool ScenarioFiles::save_to(const QString& path) {
    if (path.isEmpty()) return false;
    const std::filesystem::path folder = QFileInfo(path).absolutePath().toStdString();
    const ScenarioText text{session_.text(folder), folder};
    try {
        write_text(path.toStdString(), text.toml);
    } catch (const std::exception& error) {
        emit failed(qt(explain(error)));
        return false;
    }
    session_.saved_as(path, text);
    remember(path);
    emit writer_.written(path);
    return true;
}

std::future<bool> ScenarioFiles::save_checkpoint() {
    const std::function<Checkpoint()> kept = session_.run().keep();
    const QString path =
        ask_file_to_write(window_, "Save a checkpoint", suggestion("checkpoint"), {"Checkpoint (*.h5)"});
    if (!path.isEmpty()) session_.set_run_saved(true);
    remember(path);
    return writer_.write(path, [kept, session = &session_](const std::string& file) {
        try {
            const Checkpoint checkpoint = kept();
            write_checkpoint(file, *checkpoint.snapshot, checkpoint.rows);
        } catch (const std::exception&) {
            QMetaObject::invokeMethod(session, [session] { session->set_run_saved(false); });
            throw;
        }
    });
}

bool ScenarioFiles::may_discard(bool only_run) {
    const std::size_t selected = session_.selected();
    bool may = true;
    for (std::size_t place = 0; may && place < session_.run_count(); ++place)
        may = may_discard_run(place, only_run);
    session_.select(std::min(selected, session_.run_count() - 1));
    return may;
}

bool ScenarioFiles::may_discard_run(std::size_t place, bool only_run) {
    const bool run = session_.run(place).has_unsaved_run(seconds_worth_a_question);
    if (!run && (only_run || !session_.run(place).has_unsaved_work(seconds_worth_a_question))) return true;
    session_.select(place);
    const QMessageBox::StandardButton answer = QMessageBox::warning(
        window_, session_.run_count() > 1 ? "Unsaved work: " + session_.run().label() : "Unsaved work",
        run ? "This run has not been saved. Save it as a checkpoint first?"
            : "The scenario has changed. Save it first?",
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    if (answer != QMessageBox::Save) return answer == QMessageBox::Discard;
    return run ? save_checkpoint().get() : save();
}

QString ScenarioFiles::suggestion(const QString& otherwise) const {
    const QString stem = QFileInfo(session_.path()).completeBaseName();
    return stem.isEmpty() ? otherwise : stem;
}

void ScenarioFiles::remember(const QString& path) {
    QSettings settings;
    QStringList paths = settings.value("recent").toStringList();
    if (!path.isEmpty()) {
        paths.removeAll(path);
        paths.prepend(path);
        settings.setValue("recent", paths.mid(0, files_remembered));
    }
    recent_->setEnabled(!paths.empty());
}

void ScenarioFiles::list_recent() {
    recent_->clear();
    for (const QString& path : QSettings().value("recent").toStringList()) {
        recent_->addAction(QString(path).replace('&', "&&"), this, [this, path] { open(path); });
    }
}

}  // namespace spinodal

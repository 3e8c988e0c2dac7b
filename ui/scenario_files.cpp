#include "ui/scenario_files.hpp"

#include <QFileInfo>
#include <QMenu>
#include <QSettings>

#include "engine/compute/failure.hpp"
#include "engine/io/files.hpp"
#include "engine/scenario/presets.hpp"
#include "engine/scenario/reader.hpp"
#include "engine/scenario/writer.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/session.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr const char* scenario_filter = "Scenario (*.toml)";
constexpr int files_remembered = 10;

}  // namespace

ScenarioFiles::ScenarioFiles(Session& session, QWidget* window)
    : QObject(window),
      session_(session),
      window_(window),
      presets_(new QMenu("&Presets", window)),
      recent_(new QMenu("Open &recent", window)) {
    presets_->setToolTipsVisible(true);
    for (const std::string& name : preset_names()) {
        const Scenario preset = read_scenario(preset_text(name), name);
        QAction* action =
            presets_->addAction(qt(preset.title), this, [this, preset] { session_.open(preset, {}); });
        action->setObjectName(qt("preset_" + name));
        action->setToolTip(as_rich_text(preset.description));
    }
    recent_->setObjectName("recent");
    connect(recent_, &QMenu::aboutToShow, this, &ScenarioFiles::list_recent);
    connect(&session, &Session::opened, this, [this] { remember(session_.path()); });
    remember(session.path());
}

void ScenarioFiles::open(const QString& path) {
    try {
        session_.open(load_scenario(path.toStdString()), path);
    } catch (const std::exception& error) {
        emit failed(qt(explain(error)));
    }
}

void ScenarioFiles::ask_and_open() {
    if (const QString path = ask_file_to_open(window_, "Open a scenario", scenario_filter); !path.isEmpty())
        open(path);
}

void ScenarioFiles::save() {
    session_.path().isEmpty() ? save_as() : save_to(session_.path());
}

void ScenarioFiles::save_as() {
    const QString stem = QFileInfo(session_.path()).completeBaseName();
    const QString path = ask_file_to_write(window_, "Save the scenario", stem.isEmpty() ? "scenario" : stem,
                                           {scenario_filter});
    if (!path.isEmpty()) save_to(path);
}

void ScenarioFiles::save_to(const QString& path) {
    try {
        write_text(path.toStdString(),
                   write_scenario(session_.scenario(), QFileInfo(path).absolutePath().toStdString()));
        session_.saved_as(path);
        remember(path);
        emit written(path);
    } catch (const std::exception& error) {
        emit failed(qt(explain(error)));
    }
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

#pragma once

#include <QObject>
#include <future>

class QMenu;

namespace spinodal {

class FileWriter;
class Session;
struct Scenario;
struct Source;

/// Opens and saves scenarios and checkpoints, and keeps the menu of recent files. It asks before
/// it lets unsaved work go.
class ScenarioFiles : public QObject {
    Q_OBJECT

public:
    ScenarioFiles(Session& session, FileWriter& writer, QWidget* window);

    QMenu* recent() const { return recent_; }

    /// A scenario, a checkpoint, or a picture to start from. A file that cannot be read leaves the run as it
    /// was.
    void open(const QString& path);
    void ask_and_open();
    void ask_for_preset();
    void ask_and_import();
    void ask_and_import_slices();

    /// Each says whether it has saved.
    bool save();
    bool save_as();
    std::future<bool> save_checkpoint();

    /// Offers to save each run, and says whether to go on. `only_run` is for an action that keeps the
    /// scenarios.
    bool may_discard(bool only_run = false);
    /// The same for one of them.
    bool may_discard_run(std::size_t place, bool only_run = false);

signals:
    void failed(const QString& message);

private:
    void import(const QString& path);
    /// The picture of that key, as the scenario reads it now.
    void import_again(const std::string& key);
    void ask_how_to_read(Source file, const Scenario& scenario, const Source* earlier);
    bool save_to(const QString& path);
    QString suggestion(const QString& otherwise) const;
    void remember(const QString& path);
    void list_recent();

    Session& session_;
    FileWriter& writer_;
    QWidget* window_;
    QMenu* recent_;
};

}  // namespace spinodal

#pragma once

#include <QObject>

class QMenu;

namespace spinodal {

class Session;

/// Opens and saves scenarios, and keeps the menus of presets and recent files.
class ScenarioFiles : public QObject {
    Q_OBJECT

public:
    ScenarioFiles(Session& session, QWidget* window);

    QMenu* presets() const { return presets_; }
    QMenu* recent() const { return recent_; }

    /// A file that cannot be read leaves the run as it was.
    void open(const QString& path);
    void ask_and_open();
    void save();
    void save_as();

signals:
    void written(const QString& path);
    void failed(const QString& message);

private:
    void save_to(const QString& path);
    void remember(const QString& path);
    void list_recent();

    Session& session_;
    QWidget* window_;
    QMenu* presets_;
    QMenu* recent_;
};

}  // namespace spinodal

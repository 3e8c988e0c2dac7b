#pragma once

#include <QMenu>
#include <functional>

namespace spinodal {

class ChartPane;
class FieldPage;
class FileWriter;
class SectionView;
class Session;
class VolumeView;

/// The exports. Each holds what was on the screen when it was chosen, however long its dialog stays open,
/// and is written off the GUI thread.
class ExportMenu : public QMenu {
public:
    ExportMenu(Session& session, FileWriter& writer, QWidget* parent);

    /// A figure, and the exact pixels. `name` goes into the actions' names and the files'. While a `volume`
    /// is on show, the figure is of that.
    void add_pictures(const QString& name, const QString& title, const SectionView& view,
                      const QKeySequence& shortcut = {}, const VolumeView* volume = nullptr);
    void add_chart(const QString& name, const QString& title, const ChartPane& pane);
    void add_tables();
    void add_arrays();
    /// With the look of that page.
    void add_movie(const FieldPage& page);

private:
    void export_figure(const QString& name, const SectionView& view, const VolumeView* volume);
    QAction* add(const QString& name, const QString& text, const char* help,
                 const std::function<void()>& choose);
    QString ask(const QString& name, const QStringList& filters);

    Session& session_;
    FileWriter& writer_;
};

}  // namespace spinodal

#pragma once

#include <QMenu>
#include <functional>

namespace spinodal {

class ChartPane;
class FileWriter;
class SectionView;
class Session;

/// The exports. Each holds what was on the screen when it was chosen, however long its dialog stays open,
/// and is written off the GUI thread.
class ExportMenu : public QMenu {
public:
    ExportMenu(Session& session, FileWriter& writer, QWidget* parent);

    /// A figure, and the exact pixels. `name` goes into the actions' names and the files'. Where `instead`
    /// gives an image, that is the figure.
    void add_pictures(const QString& name, const QString& title, const SectionView& view,
                      const QKeySequence& shortcut = {}, const std::function<QImage()>& instead = {});
    void add_chart(const QString& name, const QString& title, const ChartPane& pane);
    void add_tables();
    void add_arrays();
    /// With the look of that view.
    void add_movie(const SectionView& view);

private:
    void export_figure(const QString& name, const SectionView& view, const QImage& instead);
    QAction* add(const QString& name, const QString& text, const char* help,
                 const std::function<void()>& choose);
    QString ask(const QString& name, const QStringList& filters);

    Session& session_;
    FileWriter& writer_;
};

}  // namespace spinodal

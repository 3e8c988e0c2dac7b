#pragma once

#include <QMenu>
#include <QThreadPool>
#include <filesystem>
#include <functional>

namespace spinodal {

class ChartPane;
class SectionView;
class Session;

/// The exports. Each holds what was on the screen when it was chosen, however long its dialog stays open,
/// and is written off the GUI thread.
class ExportMenu : public QMenu {
    Q_OBJECT

public:
    ExportMenu(Session& session, QWidget* parent);

    /// A figure, and the exact pixels. `name` goes into the actions' names and the files'. Where `instead`
    /// gives an image, that is the figure.
    void add_pictures(const QString& name, const QString& title, const SectionView& view,
                      const QKeySequence& shortcut = {}, const std::function<QImage()>& instead = {});
    void add_chart(const QString& name, const QString& title, const ChartPane& pane);
    void add_tables();

signals:
    void written(const QString& path);
    void failed(const QString& message);

private:
    using Writer = std::function<void(const std::filesystem::path&)>;

    QAction* add(const QString& name, const QString& text, const std::function<void()>& choose);
    QString ask(const QString& name, const QStringList& filters);
    void write(const QString& path, Writer writer);

    Session& session_;
    QThreadPool writers_;
};

}  // namespace spinodal

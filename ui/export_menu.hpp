#pragma once

#include <QMenu>
#include <functional>

#include "engine/model/scenario/drawing.hpp"

namespace spinodal {

class ChartPane;
class FileWriter;
class RunView;
class Session;
class ViewGrid;

/// The exports, in a menu of the window and in the context menu of each view and chart. Each holds what was
/// on the screen when it was chosen, however long its dialog stays open, and is written off the GUI thread.
class ExportMenu : public QMenu {
public:
    ExportMenu(Session& session, FileWriter& writer, const ViewGrid& views, const RunView& spectrum,
               QWidget* parent);

    /// Each gets a context menu, which has that action too.
    void add_view(RunView& view, QAction* maximise);
    void add_chart(ChartPane& pane);

private:
    void add_tables();
    void add_arrays();
    /// Opens the composer, perhaps with one more panel.
    void compose(const std::optional<Drawing>& added);
    void copy_picture(const RunView& view);
    void export_pixels(const RunView& view);
    QAction* add(const QString& name, const QString& text, const char* help,
                 const std::function<void()>& choose);
    QString ask(QWidget* parent, const QString& name, const QStringList& filters);

    Session& session_;
    FileWriter& writer_;
    const ViewGrid& views_;
    const RunView& spectrum_;
    std::vector<const ChartPane*> charts_;
};

}  // namespace spinodal

#pragma once

#include <QMainWindow>

namespace spinodal {

class Arrangement;
class Banner;
class Canvas;
class ChartPane;
class EnergyPane;
class ExportMenu;
class FieldPage;
class FileWriter;
class Keyboard;
class Recovery;
class ScenarioFiles;
class Session;
class SpectrumPane;

/// Lays out the views and panels of a session, and wires them to menus and shortcuts.
class MainWindow : public QMainWindow {
public:
    /// The session has a scenario open, and outlives the window.
    explicit MainWindow(Session& session);

    const Canvas& field_canvas() const;
    /// Where an earlier window crashed with unsaved work.
    void offer_recovery();

protected:
    void closeEvent(QCloseEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void arrange_docks();
    void add_file_menu();
    void add_run_menu();
    void add_view_menu();
    void close_run(std::size_t place);
    void show_title();

    Session& session_;
    FieldPage* field_;
    Banner* banner_;
    SpectrumPane* spectrum_;
    ChartPane* structure_;
    EnergyPane* energy_;
    ChartPane* history_;
    ChartPane* landscape_;
    ChartPane* growth_;
    ChartPane* analysis_;
    FileWriter* writer_;
    Recovery* recovery_;
    ScenarioFiles* files_;
    ExportMenu* exports_;
    QToolBar* tools_;
    Keyboard* keyboard_;
    Arrangement* arrangement_ = nullptr;
    QByteArray first_layout_;
};

}  // namespace spinodal

#include "ui/main_window.hpp"

#include <QDragEnterEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/arrangement.hpp"
#include "ui/dialogs/study_dialogs.hpp"
#include "ui/dialogs/sweep_dialog.hpp"
#include "ui/dialogs/workbench_dialog.hpp"
#include "ui/edit_menu.hpp"
#include "ui/export_menu.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/file_writer.hpp"
#include "ui/help_menu.hpp"
#include "ui/notices.hpp"
#include "ui/panels/explanation_panel.hpp"
#include "ui/panels/fft_panel.hpp"
#include "ui/panels/key_editor.hpp"
#include "ui/panels/model_panel.hpp"
#include "ui/panels/solver_panel.hpp"
#include "ui/panels/text_panel.hpp"
#include "ui/plots/analysis_pane.hpp"
#include "ui/plots/energy_pane.hpp"
#include "ui/plots/growth_pane.hpp"
#include "ui/plots/history_pane.hpp"
#include "ui/plots/landscape_pane.hpp"
#include "ui/plots/structure_pane.hpp"
#include "ui/recovery.hpp"
#include "ui/run_tabs.hpp"
#include "ui/scenario_files.hpp"
#include "ui/session.hpp"
#include "ui/status_bar.hpp"
#include "ui/theme.hpp"
#include "ui/views/field_page.hpp"
#include "ui/views/look_controls.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/spectrum_pane.hpp"
#include "ui/views/view_grid.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/icons.hpp"
#include "ui/widgets/keyboard.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

/// A saved layout lacks the panes that have come since.
constexpr int layout_version = 1;

void add_menu_button(QToolBar* bar, QMenu* menu, const char* name, const char* help) {
    auto* button = described(new QToolButton, name, help);
    button->setText(menu->title().remove('&'));
    button->setIcon(icon(name));
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setStyleSheet("QToolButton::menu-indicator { image: none; }");
    bar->addWidget(button);
}

QString dropped_file(const QMimeData& data) {
    return data.urls().size() == 1 ? data.urls().front().toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow(Session& session)
    : session_(session),
      field_(new FieldPage(session)),
      banner_(new Banner(&field_->grid())),
      spectrum_(new SpectrumPane(session)),
      structure_(new StructurePane(session)),
      energy_(new EnergyPane(session)),
      history_(HistoryPane::of_details(session)),
      landscape_(new LandscapePane(session)),
      growth_(new GrowthPane(session)),
      analysis_(new AnalysisPane(session)),
      writer_(new FileWriter(this)),
      recovery_(new Recovery(session, this)),
      files_(new ScenarioFiles(session, *writer_, this)),
      exports_(new ExportMenu(session, *writer_, field_->grid(), spectrum_->view(), this)),
      tools_(addToolBar("Toolbar")),
      keyboard_(new Keyboard(this)) {
    setCentralWidget(field_);
    field_->looks().add_view(spectrum_->view());
    setStatusBar(new StatusBar(session));
    setAcceptDrops(true);
    tools_->setObjectName("toolbar");
    tools_->setMovable(false);
    tools_->setIconSize({16, 16});
    tools_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

    const QSize room = screen()->availableSize() - QSize(8, 48);  // The window's frame takes the rest.
    resize(QSize(1440, 900).expandedTo(room / 2).boundedTo(room));
    arrange_docks();
    arrangement_ = new Arrangement(*this, session, *field_, *energy_);
    menuBar()->addMenu(make_edit_menu(session, this));
    add_run_menu();
    add_file_menu();
    add_view_menu();
    menuBar()->addMenu(make_help_menu(this));

    announce_run(session, *banner_, *findChild<QAction*>("reset"));
    for (const SectionView* view : findChildren<SectionView*>()) {
        connect(view, &SectionView::pointed, this,
                [this](const QString& reading) { statusBar()->showMessage(reading); });
    }
    connect(&session, &Session::scenario_changed, this, &MainWindow::show_title);
    show_title();

    first_layout_ = saveState(layout_version);
    const QSettings settings;
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/layout").toByteArray(), layout_version);
    field_->setFocus();
}

const Canvas& MainWindow::field_canvas() const {
    return field_->grid().shown().front()->canvas();
}

void MainWindow::offer_recovery() {
    recovery_->offer();
}

void MainWindow::arrange_docks() {
    auto* panels = new QTabWidget;
    panels->setDocumentMode(true);
    const auto add_panel = [&](QWidget* panel, const char* title, const char* help) {
        panels->setTabToolTip(panels->addTab(panel, title), help);
    };
    add_panel(new ModelPanel(session_), "Model", "The equations and their parameters.");
    add_panel(new TextPanel(session_), "Text", "The whole scenario, as Save writes it.");
    add_panel(new ExplanationPanel(session_), "Explain",
              "The equations as expanded, and how they are solved.");
    add_panel(new SolverPanel(session_), "Solver", "How the run steps through time, and what it records.");
    add_panel(new FftPanel(session_), "Grid", "The box and its points, the precision, and the device.");
    auto* settings = new Pane("settings", "Settings");
    settings->setWidget(new QWidget);
    auto* column = new QVBoxLayout(settings->widget());
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addWidget(new RunTabs(session_, [this](std::size_t place) { close_run(place); }));
    column->addWidget(panels, 1);
    addDockWidget(Qt::LeftDockWidgetArea, settings);
    // A low screen has room for two charts, one above the other.
    const bool is_low = height() < 800;
    const QList<QDockWidget*> right =
        is_low ? QList<QDockWidget*>{growth_, energy_} : QList<QDockWidget*>{spectrum_, structure_, energy_};
    for (QDockWidget* dock : right) addDockWidget(Qt::RightDockWidgetArea, dock);
    for (QDockWidget* dock : std::initializer_list<QDockWidget*>{growth_, landscape_, spectrum_, structure_,
                                                                 history_, analysis_}) {
        const bool is_of_time = dock == history_ || dock == analysis_;
        if (!right.contains(dock)) tabifyDockWidget(is_of_time ? energy_ : right[right.size() - 2], dock);
    }
    for (QDockWidget* dock : right) dock->raise();
    resizeDocks(right, QList<int>(right.size(), height() / static_cast<int>(right.size())), Qt::Vertical);
    resizeDocks({settings, energy_},
                {std::max(panels->widget(0)->sizeHint().width(), width() / 5), std::max(360, width() / 4)},
                Qt::Horizontal);
    setDockNestingEnabled(true);
    structure_->set_lag(20);
    history_->set_lag(35);
    landscape_->set_lag(35);
    growth_->set_lag(35);
    analysis_->set_lag(35);
    energy_->set_lag(50);
}

void MainWindow::add_file_menu() {
    auto* menu = new QMenu("&File", this);
    menuBar()->insertMenu(menuBar()->actions().front(), menu);
    add_command(menu, "open", "&Open…", "A scenario, or a checkpoint to carry on from.", QKeySequence::Open,
                [this] { files_->ask_and_open(); });
    menu->addMenu(files_->recent());
    QAction* gallery = add_command(menu, "open_gallery", "&Presets…",
                                   "Choose from a gallery of ready-made scenarios (Ctrl+P)",
                                   QKeySequence("Ctrl+P"), [this] { files_->ask_for_preset(); });
    gallery->setIcon(icon("presets"));
    gallery->setIconText("Presets");
    add_command(menu, "import", "Start from a p&icture…",
                "Take the initial field from a micrograph or an array.", QKeySequence("Ctrl+I"),
                [this] { files_->ask_and_import(); });
    add_command(menu, "import_slices", "Start from s&lices…",
                "Take the initial field from a folder with a picture for each plane.", {},
                [this] { files_->ask_and_import_slices(); });
    menu->addSeparator();
    add_command(menu, "save", "&Save", "Write the settings to a scenario file. It does not hold the run.",
                QKeySequence::Save, [this] { files_->save(); });
    add_command(menu, "save_as", "Save &as…", "Write the settings to another scenario file.",
                QKeySequence("Ctrl+Shift+S"), [this] { files_->save_as(); });
    add_command(menu, "save_checkpoint", "Save a &checkpoint…",
                "Keep the settings and the run, to carry on later.", QKeySequence("Ctrl+K"),
                [this] { files_->save_checkpoint(); });
    menu->addMenu(exports_);
    menu->addSeparator();
    add_command(menu, "quit", "&Quit", "Close the window. It asks about unsaved work.",
                QKeySequence("Ctrl+Q"), [this] { close(); });

    for (RunView* view : field_->grid().findChildren<RunView*>())
        exports_->add_view(*view, field_->maximise_action());
    exports_->add_view(spectrum_->view(), spectrum_->maximise_action());
    for (ChartPane* pane : findChildren<ChartPane*>()) exports_->add_chart(*pane);
    tools_->addSeparator();
    tools_->addAction(gallery);
    add_menu_button(tools_, exports_, "export", "Write a picture, a movie, an array or a table.");

    connect(writer_, &FileWriter::written, this,
            [this](const QString& path) { statusBar()->showMessage("Saved " + path, 6000); });
    connect(writer_, &FileWriter::failed, banner_, &Banner::show_error);
    connect(files_, &ScenarioFiles::failed, banner_, &Banner::show_error);
    for (const ChartPane* pane : std::initializer_list<ChartPane*>{energy_, structure_})
        connect(pane, &ChartPane::failed, banner_, &Banner::show_error);
    connect(recovery_, &Recovery::failed, banner_, &Banner::show_error);
}

void MainWindow::add_run_menu() {
    QMenu* menu = menuBar()->addMenu("&Run");
    QAction* run = add_command(menu, "run", "Pause", "Run or pause (Space)", Qt::Key_Space,
                               [this] { session_.set_running(!session_.status().running); });
    QAction* step = add_command(menu, "step", "Step", "Pause, and take one step (.)", Qt::Key_Period,
                                [this] { session_.step(); });
    QAction* reset =
        add_command(menu, "reset", "Reset", "Go back to t = 0, with the current settings (Ctrl+R)",
                    QKeySequence("Ctrl+R"), [this] {
                        if (files_->may_discard(true)) session_.reset();
                    });
    run->setIcon(icon("pause"));
    step->setIcon(icon("step"));
    reset->setIcon(icon("reset"));
    connect(&session_, &Session::progressed, this, [this, run] {
        const bool running = session_.status().running;
        if (running == (run->text() == "Pause")) return;
        run->setText(running ? "Pause" : "Run");
        run->setIcon(icon(running ? "pause" : "run"));
    });

    menu->addSeparator();
    QAction* duplicate = add_command(
        menu, "duplicate", "&Duplicate this run",
        "Put a copy beside it, on the same clock, and change the copy's settings to compare (Ctrl+D)",
        QKeySequence("Ctrl+D"), [this] { session_.duplicate(); });
    duplicate->setIcon(icon("duplicate"));
    duplicate->setIconText("Duplicate");
    tools_->addActions({run, step, reset, duplicate});
    QAction* close =
        add_command(menu, "close_run", "&Close this run", "Take the selected run out of the comparison.",
                    QKeySequence::Close, [this] { close_run(session_.selected()); });
    connect(&session_, &Session::progressed, this, [this, duplicate, close] {
        duplicate->setEnabled(session_.run_count() < Session::most_runs && session_.status().run &&
                              !session_.is_starting());
        close->setEnabled(session_.run_count() > 1);
    });
    menu->addSeparator();
    add_command(menu, "verify", "&Verify",
                "Repeat this run with shorter steps and on a finer grid, and see what holds.", {},
                [this] { show_dialog<VerifyDialog>(this, "verify_dialog", session_).accept(); });
    add_command(menu, "fit_to_data", "&Fit to data…",
                "Find the parameters with which this model matches data.", {},
                [this] { show_dialog<FitDialog>(this, "fit_dialog", session_); });
    add_command(menu, "sweep", "S&weep…", "Run this scenario for several values and seeds, into a folder.",
                {}, [this] {
                    show_dialog<SweepDialog>(this, "sweep_dialog", session_,
                                             [this](const QString& checkpoint, const Scenario& scenario) {
                                                 if (!checkpoint.isEmpty()) return files_->open(checkpoint);
                                                 if (files_->may_discard()) session_.open(scenario, {});
                                             });
                });
    QAction* workbench =
        add_command(menu, "workbench", "&FFT workbench…", "Time the classic FFT algorithms on this device.",
                    {}, [this] { show_dialog<WorkbenchDialog>(this, "workbench_dialog", session_); });
    connect(findChild<QPushButton*>("open_workbench"), &QPushButton::clicked, workbench, &QAction::trigger);
    tools_->widgetForAction(run)->setMinimumWidth(tools_->widgetForAction(run)->sizeHint().width());
    tools_->addSeparator();
    KeyEditor* speed = make_key_editor(session_, "view.speed");
    speed->setFixedWidth(fontMetrics().averageCharWidth() * 34);
    speed->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Maximum);
    tools_->addWidget(plain_label("  Speed limit  "));
    tools_->addWidget(speed);
    tools_->addWidget(plain_label("  time per second  "));
}

void MainWindow::add_view_menu() {
    QMenu* menu = menuBar()->addMenu("&View");
    const auto view = [this]() -> RunView& {
        return spectrum_->view().hasFocus() ? spectrum_->view() : *field_->grid().shown().front();
    };
    add_command(menu, "zoom_in", "Zoom &in", "Enlarge the field, or the spectrum while it has the focus.",
                QKeySequence::ZoomIn, [view] { view().zoom_by(2); })
        ->setShortcuts({QKeySequence::ZoomIn, QKeySequence("Ctrl+=")});
    add_command(menu, "zoom_out", "Zoom &out", "Shrink the field, or the spectrum while it has the focus.",
                QKeySequence::ZoomOut, [view] { view().zoom_by(0.5); });
    add_command(menu, "fit", "&Fit", "Undo all zooming, panning and turning.", QKeySequence("Ctrl+0"),
                [view] { view().fit(); });
    add_command(menu, "full_screen", "F&ull screen", "Fill the screen, or go back to a window.", Qt::Key_F11,
                [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    menu->addAction(arrangement_->presentation());
    menu->addSeparator();
    for (const QDockWidget* dock : findChildren<QDockWidget*>()) {
        dock->toggleViewAction()->setToolTip("Show or hide this pane.");
        menu->addAction(dock->toggleViewAction());
    }
    add_command(menu, "first_layout", "Reset the &layout", "Put every pane back in its first place.", {},
                [this] {
                    arrangement_->leave();
                    restoreState(first_layout_, layout_version);
                });
    menu->addSeparator();
    add_command(menu, "next_pane", "&Next pane", "Take the keyboard to the next pane. Tab moves within one.",
                Qt::Key_F6, [this] { keyboard_->leap(); });
    menu->addMenu(make_theme_menu(this));
}

void MainWindow::close_run(std::size_t place) {
    if (session_.run_count() > 1 && files_->may_discard_run(place)) session_.close_run(place);
}

void MainWindow::show_title() {
    QString title =
        session_.path().isEmpty() ? qt(session_.scenario().title) : QFileInfo(session_.path()).fileName();
    setWindowTitle(title.replace("[*]", "[*][*]") + "[*]");
    setWindowModified(session_.is_modified());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    field_->setFocus();  // What is being typed applies, so that it counts as unsaved work.
    const auto is_working = [](const QDialog* dialog) {
        const auto* job = dynamic_cast<const JobDialog*>(dialog);
        return job != nullptr && job->is_working();
    };
    const bool stays =
        std::ranges::any_of(findChildren<QDialog*>(), is_working) &&
        QMessageBox::question(this, "Quit",
                              "A sweep, a movie or a timing is still under way. Stop it, and quit?") !=
            QMessageBox::Yes;
    if (stays || !files_->may_discard()) return event->ignore();
    arrangement_->leave();
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/layout", saveState(layout_version));
    QMainWindow::closeEvent(event);
}

bool MainWindow::focusNextPrevChild(bool next) {
    keyboard_->move(next);
    return true;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!dropped_file(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Once the drop is over, since a dialog would hold up the program that the file came from.
    QMetaObject::invokeMethod(
        this,
        [this, path = dropped_file(*event->mimeData())] {
            matches(table_filter, path) ? energy_->overlay_file(path) : files_->open(path);
        },
        Qt::QueuedConnection);
}

}  // namespace spinodal

#include "ui/export_menu.hpp"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>

#include "engine/device/compute/failure.hpp"
#include "engine/io/results/csv.hpp"
#include "engine/io/results/exports.hpp"
#include "engine/support/system/file.hpp"
#include "ui/dialogs/composer.hpp"
#include "ui/dialogs/movie_dialog.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/file_writer.hpp"
#include "ui/plots/chart_pane.hpp"
#include "ui/session.hpp"
#include "ui/views/run_view.hpp"
#include "ui/views/view_grid.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr const char* png_filter = "PNG image (*.png)";
constexpr const char* csv_filter = "CSV table (*.csv)";
constexpr int print_pixels_across = 1500;

/// A menu that a right click on the widget opens, once there is a run.
QMenu* context_menu_of(QWidget& widget, const Session& session) {
    auto* menu = new QMenu(&widget);
    menu->setObjectName(widget.objectName() + "_menu");
    widget.setContextMenuPolicy(Qt::CustomContextMenu);
    QObject::connect(&widget, &QWidget::customContextMenuRequested, menu,
                     [&widget, &session, menu](QPoint position) {
                         if (session.status().run) menu->popup(widget.mapToGlobal(position));
                     });
    return menu;
}

}  // namespace

ExportMenu::ExportMenu(Session& session, FileWriter& writer, const ViewGrid& views, const RunView& spectrum,
                       QWidget* parent)
    : QMenu("&Export", parent), session_(session), writer_(writer), views_(views), spectrum_(spectrum) {
    add("figure", "Figure…", "Lay out fields, times and charts, and write them as PDF, SVG or PNG.", [this] {
        compose({});
    })->setShortcut(QKeySequence("Ctrl+E"));
    add("movie", "Movie…", "Film the run as you watched it, as MP4 or as PNG frames.",
        [this] { show_dialog<MovieDialog>(parentWidget(), "movie_dialog", session_, views_); });
    addSeparator();
    add_arrays();
    add("field_pixels", "Field as grid pixels…", "A PNG with one pixel for each point, and nothing else.",
        [this] { export_pixels(**std::ranges::find(views_.shown(), session_.selected(), &RunView::place)); });
    add("spectrum_pixels", "Spectrum as grid pixels…",
        "A PNG with one pixel for each mode, and nothing else.", [this] { export_pixels(spectrum_); });
    addSeparator();
    add_tables();
    connect(&session, &Session::progressed, this, [this] {
        for (QAction* action : actions()) action->setEnabled(session_.status().run.has_value());
    });
}

void ExportMenu::add_view(RunView& view, QAction* maximise) {
    QMenu* menu = context_menu_of(view, session_);
    const QString name = view.objectName();
    add_command(menu, name + "_copy", "Copy", "Copy this view as a picture, black on white.", {},
                [this, &view] { copy_picture(view); });
    add_command(menu, name + "_figure", "Add to the figure…",
                "Open the figure's layout, with this view in it.", {},
                [this, &view] { compose(view.as_drawing()); });
    add_command(menu, name + "_pixels", "Save as grid pixels…",
                "A PNG with one pixel for each point, and nothing else.", {},
                [this, &view] { export_pixels(view); });
    menu->addSeparator();
    add_command(menu, name + "_fit", "Show all", "Undo all zooming, panning and turning.", {},
                [&view] { view.fit(); });
    menu->addAction(maximise);
}

void ExportMenu::add_chart(ChartPane& pane) {
    charts_.push_back(&pane);
    QMenu* menu = context_menu_of(pane.plot(), session_);
    const QString name = pane.objectName();
    add_command(menu, name + "_copy", "Copy", "Copy this chart as a picture, black on white.", {}, [&pane] {
        const Sheet sheet = sheet_of_chart(pane.chart(print_pixels_across), {});
        QGuiApplication::clipboard()->setImage(sheet.image(sheet.dots_per_inch()));
    });
    add_command(menu, name + "_copy_points", "Copy its points", "Copy the numbers as CSV.", {}, [&pane] {
        QGuiApplication::clipboard()->setText(qt(pane.chart(print_pixels_across).csv()));
    });
    add_command(menu, name + "_figure", "Add to the figure…",
                "Open the figure's layout, with this chart in it.", {},
                [this, &pane] { compose(pane.as_drawing()); });
    add_command(menu, name + "_points", "Save its points…", "Write the numbers as CSV.", {}, [this, &pane] {
        const std::string table = pane.chart(print_pixels_across).csv();
        writer_.write(ask(parentWidget(), qt(pane.topic_name()), {csv_filter}),
                      [table](const std::string& path) { write_text(path, table); });
    });
    menu->addSeparator();
    add_command(menu, name + "_fit", "Show all", "Undo all zooming and panning.", {},
                [&pane] { pane.plot().gestures.fitted(); });
    menu->addAction(pane.maximise_action());
}

void ExportMenu::compose(const std::optional<Drawing>& added) {
    // The charts must be of the state that the pictures will show.
    const bool was_running = session_.status().running;
    session_.pause_and_wait();
    Composer::Screen screen{.views = {}, .others = {spectrum_.as_drawing()}, .with_overlays = {}};
    for (const RunView* view : views_.shown()) {
        if (Drawing drawing = view->as_drawing();
            std::ranges::count(screen.views, drawing.show, &Drawing::show) == 0)
            screen.views.push_back(std::move(drawing));
    }
    for (const ChartPane* pane : charts_) {
        screen.others.push_back(pane->as_drawing());
        if (pane->has_overlays()) screen.with_overlays[pane->topic_name()] = pane->chart(print_pixels_across);
    }
    {
        Composer composer(session_, std::move(screen), added, parentWidget());
        composer.on_export = [&](const Sheet& sheet) {
            const QString path =
                ask(&composer, "figure", {"PDF document (*.pdf)", "SVG drawing (*.svg)", png_filter});
            writer_.write(path, [sheet](const std::string& file) { sheet.write(file); });
            if (!path.isEmpty()) composer.close();
        };
        composer.exec();
    }
    if (was_running) session_.set_running(true);
}

void ExportMenu::copy_picture(const RunView& view) {
    const Scenario& scenario = view.run().scenario();
    Drawing drawing = view.as_drawing();
    const Range range = view.look().range(view.caption());
    if (view.look().fixed_range && range.width() > 0) drawing.range = {range.low, range.high};
    try {
        const Capture shot = view.run().capture(shot_for(drawing, scenario)).get();
        QGuiApplication::clipboard()->setImage(render_capture(shot, scenario, drawing, {}));
    } catch (const std::exception& error) {
        emit session_.failed({explain(error)});
    }
}

void ExportMenu::export_pixels(const RunView& view) {
    if (!view.run().status().run) return;
    Shot shot = shot_for(view.as_drawing(), view.run().scenario());
    if (shot.quantity == Quantity::volume) shot = {Quantity::field, view.run().watch().section, shot.show};
    Look look = view.look();
    look.quantity = shot.quantity;
    const auto write = [look, capture = view.run().capture(shot).share(),
                        scenario = view.run().status().run->resolved](const std::string& path) {
        const Capture& taken = capture.get();
        write_png(path,
                  labelled(colour(taken.picture, spinodal::palette(look.colormap), look.range(taken.caption)),
                           scenario, taken.caption.sample.time));
    };
    writer_.write(ask(parentWidget(), shot.quantity == Quantity::power ? "spectrum" : "field", {png_filter}),
                  write);
}

void ExportMenu::add_arrays() {
    add("field_array", "Field as NPY, VTI, TIFF or STL…",
        "The numbers themselves, for NumPy, ParaView or ImageJ, or a surface in 3D.", [this] {
            const std::function<Checkpoint()> kept = session_.run().keep();
            const auto& status = session_.run().status().run;
            std::shared_ptr<Context> context = status ? status->context.lock() : nullptr;
            QStringList formats{"NumPy array (*.npy)", "VTK image, with all fields (*.vti)",
                                "TIFF stack (*.tif)"};
            if (session_.scenario().size.size() == 3) formats << "Closed isosurface (*.stl)";
            writer_.write(ask(parentWidget(), "field", formats), [kept, context](const std::string& path) {
                export_fields(path, TimeSeries::of(kept().snapshot),
                              [context] { return std::shared_ptr(context); });
            });
        });
}

void ExportMenu::add_tables() {
    add("energy_table", "Energy as CSV…",
        "The energy, means and lengths against time, with your changes, as far as the chart has them.",
        [this] {
            const RunStatus run = *session_.status().run;
            const auto rows = std::make_shared<std::vector<Row>>(session_.history().rows());
            if (rows->empty() || rows->back().sample.step < run.sample.step)
                rows->push_back({run.sample, {}});
            writer_.write(ask(parentWidget(), "energy", {csv_filter}),
                          [rows, scenario = run.scenario](const std::string& path) {
                              write_text(path, energy_csv(scenario, *rows));
                          });
        })
        ->setShortcut(QKeySequence("Ctrl+Shift+E"));
    add("structure_table", "Structure factor as CSV…", "S(k) as it is now, averaged over shells.", [this] {
        const RunStatus run = *session_.status().run;
        const std::string table = structure_csv(run.structure, run.sample.time, run.scenario.units);
        writer_.write(ask(parentWidget(), "structure", {csv_filter}),
                      [table](const std::string& path) { write_text(path, table); });
    });
}

QAction* ExportMenu::add(const QString& name, const QString& text, const char* help,
                         const std::function<void()>& choose) {
    QAction* action = add_command(this, "export_" + name, text, help, {}, choose);
    action->setEnabled(false);
    return action;
}

QString ExportMenu::ask(QWidget* parent, const QString& name, const QStringList& filters) {
    const QString stem = QFileInfo(session_.path()).completeBaseName();
    return ask_file_to_write(parent, "Export", stem.isEmpty() ? name : stem + '-' + name, filters);
}

}  // namespace spinodal

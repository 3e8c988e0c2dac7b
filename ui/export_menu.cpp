#include "ui/export_menu.hpp"

#include <QFileInfo>

#include "engine/io/results/csv.hpp"
#include "engine/io/results/exports.hpp"
#include "engine/support/system/file.hpp"
#include "ui/dialogs/movie_dialog.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/file_writer.hpp"
#include "ui/plots/chart_pane.hpp"
#include "ui/publish/movie.hpp"
#include "ui/session.hpp"
#include "ui/views/section_view.hpp"
#include "ui/views/volume_view.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr const char* png_filter = "PNG image (*.png)";
constexpr const char* csv_filter = "CSV table (*.csv)";

}  // namespace

ExportMenu::ExportMenu(Session& session, FileWriter& writer, QWidget* parent)
    : QMenu("&Export", parent), session_(session), writer_(writer) {
    connect(&session, &Session::progressed, this, [this] {
        for (QAction* action : actions()) action->setEnabled(session_.status().run.has_value());
    });
}

void ExportMenu::add_pictures(const QString& name, const QString& title, const SectionView& view,
                              const QKeySequence& shortcut, const VolumeView* volume) {
    add(name + "_figure", title + " as a figure…",
        "A PNG of the width that you choose, with axes and a colour bar.",
        [this, name, &view, volume] { export_figure(name + "-figure", view, volume); })
        ->setShortcut(shortcut);
    add(name + "_pixels", title + " as grid pixels…",
        "A PNG with one pixel for each point, and nothing else.", [this, name, &view] {
            const auto write = [look = view.look(), capture = session_.capture(view.look().quantity).share(),
                                scenario = session_.status().run->resolved](const std::string& path) {
                const Capture& shot = capture.get();
                write_png(path, labelled(colour(shot.picture, spinodal::palette(look.colormap),
                                                look.range(shot.caption)),
                                         scenario, shot.caption.sample.time));
            };
            writer_.write(ask(name, {png_filter}), write);
        });
}

void ExportMenu::export_figure(const QString& name, const SectionView& view, const VolumeView* volume) {
    const Scenario scenario = session_.status().run->resolved;
    const bool is_solid = volume != nullptr && scenario.is_shown_solid();
    const std::shared_future<Capture> capture =
        session_.capture(is_solid ? Quantity::volume : view.look().quantity);
    const VolumeScene scene = is_solid ? volume->scene() : VolumeScene();
    FormDialog dialog(parentWidget(), "Figure");
    dialog.setObjectName("figure_dialog");
    const FigureOptions options(dialog, "figure", FigureStyle().width);
    if (dialog.exec() != QDialog::Accepted) return;
    writer_.write(ask(name, {png_filter}), [capture, scenario, scene, look = view.look(),
                                            style = options.take()](const std::string& path) {
        write_png(path, labelled(plain_image(render_capture(capture.get(), look, scene, style)), scenario,
                                 capture.get().caption.sample.time));
    });
}

void ExportMenu::add_chart(const QString& name, const QString& title, const ChartPane& pane) {
    add(name + "_chart", title + " chart…", "The chart as PNG or SVG, or its points as CSV.",
        [this, name, &pane] {
            const PlotData data = pane.chart(1500);
            const Scenario scenario = session_.status().run->resolved;
            const QString path = ask(name, {png_filter, "SVG drawing (*.svg)", "The points as CSV (*.csv)"});
            if (!path.isEmpty())
                writer_.write(path, [write = Plot::prepare_file(data, scenario, path.toStdString())](
                                        const std::string&) { write(); });
        });
}

void ExportMenu::add_arrays() {
    add("field_array", "Field as NPY, VTI, TIFF or STL…",
        "The numbers themselves, for NumPy, ParaView or ImageJ, or a surface in 3D.", [this] {
            const std::function<Checkpoint()> kept = session_.keep();
            QStringList formats{"NumPy array (*.npy)", "VTK image, with all fields (*.vti)",
                                "TIFF stack (*.tif)"};
            if (session_.scenario().size.size() == 3) formats << "Closed isosurface (*.stl)";
            writer_.write(ask("field", formats), [kept](const std::string& path) {
                export_fields(path, TimeSeries::of(kept().snapshot));
            });
        });
}

void ExportMenu::add_movie(const FieldPage& page) {
    add("movie", "Movie…", "Film a copy of this run, as MP4 or as PNG frames.",
        [this, &page] { show_dialog<MovieDialog>(parentWidget(), "movie_dialog", session_, page); });
}

void ExportMenu::add_tables() {
    add("energy_table", "Energy as CSV…", "The energy, means and lengths against time, with your changes.",
        [this] {
            const RunStatus run = *session_.status().run;
            const auto rows = std::make_shared<std::vector<Row>>(session_.rows());
            if (rows->empty() || rows->back().sample.step != run.sample.step)
                rows->push_back({run.sample, {}});
            writer_.write(ask("energy", {csv_filter}),
                          [rows, scenario = run.scenario](const std::string& path) {
                              write_text(path, energy_csv(scenario, *rows));
                          });
        })
        ->setShortcut(QKeySequence("Ctrl+Shift+E"));
    add("structure_table", "Structure factor as CSV…", "S(k) as it is now, averaged over shells.", [this] {
        const RunStatus run = *session_.status().run;
        const std::string table = structure_csv(run.structure, run.sample.time, run.scenario.units);
        writer_.write(ask("structure", {csv_filter}),
                      [table](const std::string& path) { write_text(path, table); });
    });
}

QAction* ExportMenu::add(const QString& name, const QString& text, const char* help,
                         const std::function<void()>& choose) {
    QAction* action = add_command(this, "export_" + name, text, help, {}, choose);
    action->setEnabled(false);
    return action;
}

QString ExportMenu::ask(const QString& name, const QStringList& filters) {
    const QString stem = QFileInfo(session_.path()).completeBaseName();
    return ask_file_to_write(parentWidget(), "Export", stem.isEmpty() ? name : stem + '-' + name, filters);
}

}  // namespace spinodal

#include "ui/export_menu.hpp"

#include <QFileInfo>

#include "engine/compute/failure.hpp"
#include "engine/io/csv.hpp"
#include "engine/io/files.hpp"
#include "ui/file_dialogs.hpp"
#include "ui/plots/chart_pane.hpp"
#include "ui/session.hpp"
#include "ui/views/section_view.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr const char* png_filter = "PNG image (*.png)";
constexpr const char* csv_filter = "CSV table (*.csv)";

}  // namespace

ExportMenu::ExportMenu(Session& session, QWidget* parent) : QMenu("&Export", parent), session_(session) {
    writers_.setMaxThreadCount(1);
    connect(&session, &Session::progressed, this, [this] {
        for (QAction* action : actions()) action->setEnabled(session_.status().run.has_value());
    });
}

void ExportMenu::add_pictures(const QString& name, const QString& title, const SectionView& view,
                              const QKeySequence& shortcut, const std::function<QImage()>& instead) {
    const auto choose = [this, name, &view, instead](bool figure) {
        if (const QImage image = figure && instead ? instead() : QImage(); !image.isNull()) {
            write(ask(name + "-figure", {png_filter}), [image](const auto& path) { write_png(path, image); });
            return;
        }
        const Look& look = view.look();
        const std::shared_future<Capture> capture = session_.capture(look.quantity);
        write(ask(figure ? name + "-figure" : name, {png_filter}), [=](const auto& path) {
            const Capture& shot = capture.get();
            write_png(path, figure ? render_figure(shot, look)
                                   : colour(shot.picture, spinodal::palette(look.colormap),
                                            look.range(shot.caption)));
        });
    };
    add(name + "_figure", title + " as a figure…", [choose] { choose(true); })->setShortcut(shortcut);
    add(name + "_pixels", title + " as grid pixels…", [choose] { choose(false); });
}

void ExportMenu::add_chart(const QString& name, const QString& title, const ChartPane& pane) {
    add(name + "_chart", title + " chart…", [this, name, &pane] {
        const PlotData data = pane.gather(1500);
        const QString chosen = ask(name, {png_filter, "SVG drawing (*.svg)"});
        if (chosen.endsWith(".svg", Qt::CaseInsensitive)) {
            write(chosen,
                  [svg = Plot::render_svg(data)](const auto& path) { write_text(path, svg.toStdString()); });
        } else if (!chosen.isEmpty()) {
            write(chosen, [image = Plot::render_image(data)](const auto& path) { write_png(path, image); });
        }
    });
}

void ExportMenu::add_tables() {
    add("energy_table", "Energy as CSV…", [this] {
        const RunState run = *session_.status().run;
        const auto rows = std::make_shared<std::vector<Row>>(session_.history().rows());
        if (rows->empty() || rows->back().sample.step != run.sample.step) rows->push_back({run.sample, {}});
        write(ask("energy", {csv_filter}),
              [=](const auto& path) { write_text(path, energy_csv(run.scenario, *rows)); });
    })->setShortcut(QKeySequence("Ctrl+Shift+E"));
    add("structure_table", "Structure factor as CSV…", [this] {
        const RunState run = *session_.status().run;
        write(ask("structure", {csv_filter}), [=](const auto& path) {
            write_text(path, structure_csv(run.structure, run.sample.time, run.scenario.units));
        });
    });
}

QAction* ExportMenu::add(const QString& name, const QString& text, const std::function<void()>& choose) {
    QAction* action = addAction(text, this, choose);
    action->setObjectName("export_" + name);
    action->setEnabled(false);
    return action;
}

QString ExportMenu::ask(const QString& name, const QStringList& filters) {
    const QString stem = QFileInfo(session_.path()).completeBaseName();
    return ask_file_to_write(parentWidget(), "Export", stem.isEmpty() ? name : stem + '-' + name, filters);
}

void ExportMenu::write(const QString& path, Writer writer) {
    if (path.isEmpty()) return;
    writers_.start([this, path, writer = std::move(writer)] {
        try {
            writer(path.toStdString());
            emit written(path);
        } catch (const std::exception& error) {
            emit failed(qt(explain(error)));
        }
    });
}

}  // namespace spinodal

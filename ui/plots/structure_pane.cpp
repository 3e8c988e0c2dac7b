#include "ui/plots/structure_pane.hpp"

#include <QLineEdit>
#include <QRegularExpressionValidator>
#include <QToolButton>

#include "ui/file_dialogs.hpp"
#include "ui/plots/structure_chart.hpp"
#include "ui/session.hpp"
#include "ui/widgets/form_dialog.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/menus.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

StructurePane::StructurePane(Session& session)
    : ChartPane(session, "structure", "Structure"),
      log_x_(add_log_switch("structure_log_x", "k", true)),
      log_y_(add_log_switch("structure_log_y", "S", true)) {
    QMenu* menu =
        add_menu("structure_compare", "Add", "Draw earlier times, or measured scattering curves.")->menu();
    add_command(menu, "structure_times", "Earlier times…", "Draw S(k) as it was at other times too.", {},
                [this] { ask_for_times(); });
    add_command(menu, "structure_file", "Add a scattering curve…",
                "A table of q, I and perhaps errors. Its scale is fitted.", {}, [this] { ask_for_curve(); });
    add_command(menu, "structure_clear", "Remove them all", "Leave only the present S(k).", {}, [this] {
        times_.clear();
        measured_.clear();
        refresh();
    });
}

PlotData StructurePane::gather(const WatchedRun& run, int pixels) const {
    const RunStatus& now = *run.status().run;
    // A measured curve is scaled to the selected run.
    PlotData data = present_structure_chart(
        now.scenario, run.history().rows(), {now.sample.time, now.structure}, times_,
        &run == &session().run() ? measured_ : std::vector<Scattering>(), pixels, log_x_->isChecked());
    data.y.log = log_y_->isChecked();
    if (now.fastest_wavenumber)
        data.rule = {*now.fastest_wavenumber, "fastest " + number_text(*now.fastest_wavenumber, 3)};
    return data;
}

Drawing StructurePane::as_drawing() const {
    Drawing drawing = ChartPane::as_drawing();
    drawing.times = times_;
    std::ranges::sort(drawing.times);
    return drawing;
}

void StructurePane::ask_for_times() {
    FormDialog dialog(this, "Earlier times");
    dialog.setObjectName("structure_times_dialog");
    dialog.add_note(
        "S(k) is stored at each output time, and after each doubling of the time. The nearest is drawn.");
    QLineEdit* list = dialog.add_line("Times", "structure_times_list", "Numbers, with commas between them.",
                                      "10, 100, 1000");
    const QString number = R"((\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?)";
    list->setValidator(new QRegularExpressionValidator(
        QRegularExpression(QString("[ ,;]*(%1([ ,;]+|$))*").arg(number)), list));
    QStringList texts;
    for (const double time : times_) texts << QString::number(time, 'g', 12);
    list->setText(texts.join(", "));
    if (dialog.exec() != QDialog::Accepted) return;
    times_.clear();
    for (const QString& text : list->text().split(QRegularExpression("[ ,;]"), Qt::SkipEmptyParts))
        times_.push_back(text.toDouble());
    refresh();
}

void StructurePane::ask_for_curve() {
    const QString path =
        ask_file_to_open(this, "Compare with", table_filter + QString(";;canSAS (*.xml *.h5 *.hdf5 *.nxs)"));
    if (path.isEmpty()) return;
    read_table([&](const std::vector<std::string>& columns, const std::string& decimal) {
        std::ranges::move(read_scattering(path.toStdString(), columns, decimal),
                          std::back_inserter(measured_));
    });
    refresh();
}

}  // namespace spinodal

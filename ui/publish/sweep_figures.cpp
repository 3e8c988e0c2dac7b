#include "ui/publish/sweep_figures.hpp"

#include <QPainter>

#include "engine/run/simulation/setup.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/publish/sheet.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

QImage last_picture(const std::filesystem::path& folder, const SweepPlan& plan, const SweepPlan::Run& run,
                    int side) {
    const Scenario& scenario = *plan.points()[run.point].scenario;
    const Grid grid = grid_of(scenario);
    const QSizeF shape(grid.length[0], grid.axes > 1 ? grid.length[1] : grid.length[0] / 4);
    return QImage(
               qt((folder / run.folder / (scenario.field_names()[scenario.shown_index()] + ".png")).string()))
        .scaled(shape.scaled(side, side, Qt::KeepAspectRatio).toSize().expandedTo({1, 1}),
                Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

void write_contact_sheet(const std::filesystem::path& folder, const SweepPlan& plan,
                         const SweepResults& results) {
    constexpr int side = 256;
    constexpr int gap = 12;
    constexpr int line = 18;
    const int count = std::min(400, static_cast<int>(plan.runs().size()));
    const int seeds = static_cast<int>(plan.runs().size() / plan.points().size());
    const bool row_each = seeds > 1 && seeds <= 10 && plan.points().size() > 1;
    const int columns = row_each ? seeds : qCeil(std::sqrt(count));
    const QSize cell(side + gap, side + 2 * line + gap);
    QImage sheet(columns * cell.width() + gap, (count + columns - 1) / columns * cell.height() + gap,
                 QImage::Format_RGB32);
    sheet.fill(Qt::white);
    QPainter painter(&sheet);
    QFont font;
    font.setPixelSize(14);
    painter.setFont(font);
    for (int i = 0; i < count; ++i) {
        const SweepPlan::Run& run = plan.runs()[i];
        const SweepPlan::Point& point = plan.points()[run.point];
        const QRect tile(gap + i % columns * cell.width(), gap + i / columns * cell.height(), side, side);
        const auto caption = [&](int number, const QString& text) {
            painter.drawText(QRect(tile.left(), tile.bottom() + 2 + number * line, side, line),
                             Qt::AlignCenter, painter.fontMetrics().elidedText(text, Qt::ElideMiddle, side));
        };
        caption(0, qt(point.name + (point.name.empty() ? "" : ", ")) + QString("seed %1").arg(run.seed));
        if (!results.standings[i].finished || !point.scenario) {
            painter.fillRect(tile, QColor(0xe8e8e8));
            painter.drawText(tile, Qt::AlignCenter,
                             results.standings[i].error.empty() ? "not run yet" : "failed");
            continue;
        }
        const QImage picture = last_picture(folder, plan, run, side);
        painter.drawImage(tile.center() - picture.rect().center(), picture);
        caption(1, QString("%1 from %2 to %3")
                       .arg(with_symbols(qt(point.scenario->field_names()[point.scenario->shown_index()])),
                            number_text(results.last_ranges[i].low, 3),
                            number_text(results.last_ranges[i].high, 3)));
    }
    painter.end();
    write_png(folder / "contact.png", labelled(plain_image(sheet), plan.scenario()));
}

void write_sweep_chart(const std::filesystem::path& folder, const Scenario& scenario,
                       const SweepResults& results) {
    if (results.finished() == 0) return;
    for (const char* name : {"lengths.png", "lengths.svg"})
        write_chart(folder / name, sweep_chart(scenario, results), scenario);
}

}  // namespace spinodal

#include "ui/publish/sweep_figures.hpp"

#include <QPainter>

#include "engine/run/simulation/setup.hpp"
#include "ui/plots/plot.hpp"
#include "ui/plots/study_charts.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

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
        const std::string& field = point.scenario->fields[point.scenario->shown_index()].name;
        const Grid grid = grid_of(*point.scenario);
        QRect picture({}, QSizeF(grid.length[0], grid.axes > 1 ? grid.length[1] : grid.length[0] / 4)
                              .scaled(side, side, Qt::KeepAspectRatio)
                              .toSize()
                              .expandedTo({1, 1}));
        picture.moveCenter(tile.center());
        painter.drawImage(picture,
                          QImage(qt((folder / run.folder / (field + ".png")).string()))
                              .scaled(picture.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
        caption(1, qt(field) + QString(" from %1 to %2")
                                   .arg(results.last_ranges[i].low, 0, 'g', 3)
                                   .arg(results.last_ranges[i].high, 0, 'g', 3));
    }
    painter.end();
    write_png(folder / "contact.png", labelled(plain_image(sheet), plan.scenario()));
}

void write_sweep_chart(const std::filesystem::path& folder, const Scenario& scenario,
                       const SweepResults& results) {
    if (results.finished() == 0) return;
    for (const char* name : {"lengths.png", "lengths.svg"})
        Plot::prepare_file(sweep_chart(scenario, results), scenario, folder / name)();
}

}  // namespace spinodal

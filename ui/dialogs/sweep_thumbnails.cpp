#include "ui/dialogs/sweep_thumbnails.hpp"

#include "engine/io/results/checkpoint.hpp"
#include "engine/run/study/sweep.hpp"
#include "ui/publish/sweep_figures.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr int thumbnail_side = 96;
constexpr int most_thumbnails = 400;
constexpr int has_ended = Qt::UserRole;

QIcon icon_of(const QImage& picture) {
    QIcon icon(QPixmap::fromImage(picture));
    icon.addPixmap(QPixmap::fromImage(picture), QIcon::Selected);  // Else it would be tinted.
    return icon;
}

}  // namespace

SweepThumbnails::SweepThumbnails(Opener open) {
    described(this, "sweep_thumbnails", "The last field of each run. A click opens it in the window.");
    setViewMode(IconMode);
    setMovement(Static);
    setResizeMode(Adjust);
    setIconSize({thumbnail_side, thumbnail_side});
    setGridSize(
        {thumbnail_side + 2 * fontMetrics().height(), thumbnail_side + 7 * fontMetrics().height() / 2});
    setWordWrap(true);
    setMinimumHeight(gridSize().height() + 8);
    const auto choose = [this, open = std::move(open)](const QListWidgetItem* item) {
        const SweepPlan::Run& run = plan_->runs().at(row(item));
        std::optional<Scenario> scenario = plan_->points()[run.point].scenario;
        if (!scenario) return;
        scenario->seed = run.seed;
        const std::filesystem::path own = folder_ / run.folder;
        open(RunStanding::in(own).finished ? qt((own / checkpoint_name).string()) : "", *scenario);
    };
    connect(this, &QListWidget::itemClicked, this, choose);
}

void SweepThumbnails::show_plan(std::filesystem::path folder, std::shared_ptr<const SweepPlan> plan) {
    folder_ = std::move(folder);
    plan_ = std::move(plan);
    clear();
    QImage blank(iconSize(), QImage::Format_ARGB32);
    blank.fill(QColor(127, 127, 127, 50));
    for (const SweepPlan::Run& run : plan_->runs()) {
        if (count() == most_thumbnails) break;
        QString name = with_symbols(qt(plan_->points()[run.point].name)).replace("=", " = ");
        if (plan_->runs().size() > plan_->points().size() || name.isEmpty())
            name += QString(name.isEmpty() ? "seed %1" : "\nseed %1").arg(run.seed);
        auto* added = new QListWidgetItem(icon_of(blank), name, this);
        added->setToolTip("It has not ended yet. A click starts it in the window.");
        added->setSizeHint(gridSize() - QSize(4, 4));
    }
    show();
}

void SweepThumbnails::refresh() {
    for (int i = 0; i < count(); ++i) {
        if (item(i)->data(has_ended).toBool()) continue;
        const SweepPlan::Run& run = plan_->runs()[i];
        const RunStanding standing = RunStanding::in(folder_ / run.folder);
        if (!standing.finished && standing.error.empty()) continue;
        item(i)->setData(has_ended, true);
        item(i)->setToolTip(standing.finished ? "A click opens it in the window."
                                              : as_rich_text(standing.error));
        if (standing.finished) {
            item(i)->setIcon(
                icon_of(last_picture(folder_, *plan_, run, qRound(thumbnail_side * devicePixelRatioF()))));
        } else {
            item(i)->setText(item(i)->text() + ", failed");
        }
    }
}

}  // namespace spinodal

#include "ui/dialogs/gallery.hpp"

#include <QDialogButtonBox>
#include <QListWidget>
#include <QPushButton>
#include <QScreen>

#include "engine/scenario/presets.hpp"
#include "engine/scenario/reader.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr int side = 120;

/// The default and its kin, then the other materials, then the published benchmarks.
int shelf_of(const std::string& name) {
    return name.starts_with(default_preset)                          ? 0
           : name.starts_with("pfhub") || name.starts_with("church") ? 2
                                                                     : 1;
}

}  // namespace

Gallery::Gallery(QWidget* parent)
    : FormDialog(parent, "Presets"),
      list_(described(new QListWidget, "presets", "The arrow keys choose a preset, and Return opens it.")) {
    setObjectName("gallery");
    const QSize cell(side + 2 * fontMetrics().height(), side + 3 * fontMetrics().height());
    list_->setViewMode(QListView::IconMode);
    list_->setMovement(QListView::Static);
    list_->setResizeMode(QListView::Adjust);
    list_->setIconSize({side, side});
    list_->setGridSize(cell);
    list_->setWordWrap(true);

    std::vector<std::string> names = preset_names();
    std::ranges::stable_sort(names, {}, shelf_of);
    for (const std::string& name : names) {
        const Scenario& preset = presets_.emplace_back(read_scenario(preset_text(name), name));
        const QPixmap picture(qt(":/thumbnails/" + name + ".png"));
        QIcon thumbnail(picture);
        thumbnail.addPixmap(picture, QIcon::Selected);  // Else it would be tinted.
        auto* item = new QListWidgetItem(thumbnail, qt(preset.title), list_);
        item->setToolTip(as_rich_text(preset.description));
        item->setSizeHint(cell - QSize(6, 4));
    }
    QLabel* description = plain_label();
    description->setWordWrap(true);
    description->setAlignment(Qt::AlignTop);
    description->setMinimumHeight(3 * fontMetrics().height());
    add_wide(list_, 1);
    add_wide(description);
    buttons().button(QDialogButtonBox::Ok)->setText("Open");

    connect(list_, &QListWidget::currentRowChanged, this,
            [this, description] { description->setText(qt(chosen().description)); });
    connect(list_, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
    list_->setCurrentRow(0);
    list_->setFocus();
    resize(QSize(7 * cell.width() + 50, 4 * cell.height() + 130).boundedTo(screen()->availableSize() * 0.9));
}

const Scenario& Gallery::chosen() const {
    return presets_.at(std::max(0, list_->currentRow()));
}

}  // namespace spinodal

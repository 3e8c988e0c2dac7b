#include "ui/dialogs/gallery.hpp"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScreen>

#include "engine/model/editing/model_lines.hpp"
#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/presets.hpp"
#include "ui/widgets/math_label.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/typeset.hpp"

namespace spinodal {
namespace {

constexpr int side = 120;

}  // namespace

Gallery::Gallery(QWidget* parent)
    : FormDialog(parent, "Presets"),
      search_(
          described(new QLineEdit, "preset_search", "Words from a preset's name, description or equations.")),
      groups_(described(new QListWidget, "preset_groups", "Show only the presets of one kind.")),
      list_(described(new QListWidget, "presets", "The arrow keys choose a preset, and Return opens it.")),
      title_(bold_label({})),
      size_(described(plain_label(), "preset_size", "The grid, and what lives on it.")),
      description_(plain_label()),
      names_(grouped_preset_names()) {
    setObjectName("gallery");
    const QSize cell(side + 2 * fontMetrics().height(), side + 3 * fontMetrics().height());
    list_->setViewMode(QListView::IconMode);
    list_->setMovement(QListView::Static);
    list_->setResizeMode(QListView::Adjust);
    list_->setIconSize({side, side});
    list_->setGridSize(cell);
    list_->setWordWrap(true);

    for (const std::string& name : names_) {
        const Scenario& preset = presets_.emplace_back(read_scenario(preset_text(name), name));
        const QPixmap picture(qt(":/resources/thumbnails/" + name + ".png"));
        QIcon thumbnail(picture);
        thumbnail.addPixmap(picture, QIcon::Selected);  // Else it would be tinted.
        auto* item = new QListWidgetItem(thumbnail, qt(preset.title), list_);
        item->setToolTip(as_rich_text(preset.description));
        item->setSizeHint(cell - QSize(6, 4));
    }
    groups_->addItem("All");
    for (const PresetGroup& group : preset_groups()) groups_->addItem(qt(group.title));
    groups_->setSpacing(2);
    groups_->setFixedWidth(groups_->sizeHintForColumn(0) + 16);
    groups_->setCurrentRow(0);
    search_->setPlaceholderText("Search, such as: drop wall");
    search_->installEventFilter(this);
    QWidget* details = make_details();
    add_wide(search_);
    add_wide(side_by_side({groups_, list_, details}, false), 1);
    buttons().button(QDialogButtonBox::Ok)->setText("Open");

    connect(list_, &QListWidget::currentRowChanged, this, &Gallery::show_chosen);
    connect(list_, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(groups_, &QListWidget::currentRowChanged, this, &Gallery::filter);
    connect(search_, &QLineEdit::textChanged, this, [this] {
        groups_->setCurrentRow(0);
        filter();
    });
    filter();
    search_->setFocus();
    resize(QSize(5 * cell.width() + groups_->width() + details->width() + 60, 4 * cell.height() + 100)
               .boundedTo(screen()->availableSize() * 0.94));
}

QWidget* Gallery::make_details() {
    auto* details = new QWidget;
    details->setFixedWidth(50 * fontMetrics().averageCharWidth());
    auto* column = new QVBoxLayout(details);
    column->setContentsMargins(6, 0, 0, 0);
    for (QLabel* label : {title_, size_, description_}) label->setWordWrap(true);
    column->addWidget(title_);
    column->addWidget(size_);
    for (MathLabel*& equation : equations_) {
        column->addWidget(equation = new MathLabel);
        equation->setObjectName("preset_equation");
    }
    column->addWidget(description_);
    column->addStretch(1);
    return details;
}

void Gallery::show_chosen() {
    const bool has_any = list_->currentRow() >= 0;
    buttons().button(QDialogButtonBox::Ok)->setEnabled(has_any);
    const Scenario& preset = chosen();
    title_->setText(has_any ? qt(preset.title) : "No preset has all those words.");
    description_->setText(has_any ? qt(preset.description) : "");
    const QString fields =
        preset.field_count() == 1 ? "one field" : QString("%1 fields").arg(preset.field_count());
    size_->setText(has_any ? qt(grid_of(preset).size_text()) + " points, " + fields : "");
    const std::vector<ModelLine> lines = has_any ? leading_lines(preset) : std::vector<ModelLine>();
    for (std::size_t i = 0; i < equations_.size(); ++i) {
        equations_.at(i)->setVisible(i < lines.size());
        if (i < lines.size()) equations_.at(i)->set_math(typeset(lines[i].left, lines[i].right), {});
    }
}

const Scenario& Gallery::chosen() const {
    return presets_.at(std::max(0, list_->currentRow()));
}

const std::string& Gallery::chosen_text() const {
    return preset_text(names_.at(std::max(0, list_->currentRow())));
}

/// The search looks at all of a preset's text, so it finds a key or a function too.
void Gallery::filter() {
    const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
    int best = -1;
    for (int row = 0; row < list_->count(); ++row) {
        const QString group = qt(group_of(names_[row]).title);
        const auto has_all = [&](const QString& text) {
            return std::ranges::all_of(
                words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
        };
        const bool is_shown = (groups_->currentRow() <= 0 || groups_->currentItem()->text() == group) &&
                              has_all(qt(names_[row] + ' ' + preset_text(names_[row])) + group);
        list_->setRowHidden(row, !is_shown);
        if (is_shown &&
            (best < 0 || (has_all(list_->item(row)->text()) && !has_all(list_->item(best)->text()))))
            best = row;
    }
    list_->setCurrentRow(best);
}

/// The arrow keys choose a preset while the search has the keyboard.
bool Gallery::eventFilter(QObject* /*watched*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const bool is_sideways = (key == Qt::Key_Left || key == Qt::Key_Right) && search_->text().isEmpty();
    if (key != Qt::Key_Up && key != Qt::Key_Down && !is_sideways) return false;
    list_->setFocus();
    QCoreApplication::sendEvent(list_, event);
    return true;
}

}  // namespace spinodal

#include "ui/plots/axis_ranges.hpp"

#include <QGridLayout>
#include <QLineEdit>
#include <QMenu>
#include <QWidgetAction>
#include <cmath>

#include "ui/widgets/icons.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

PlotData::Axis with_ends_in(const std::array<QLineEdit*, 2>& boxes, PlotData::Axis axis) {
    for (const auto& [box, end] : {std::pair(boxes[0], &axis.low), {boxes[1], &axis.high}}) {
        bool is_number = false;
        const double value = box->text().toDouble(&is_number);
        if (!box->text().trimmed().isEmpty()) *end = is_number ? value : NAN;
    }
    return axis;
}

}  // namespace

AxisRanges::AxisRanges(const QString& name, const std::function<void()>& changed) : error_(error_label()) {
    setObjectName(name + "_ranges");
    setToolTip(
        "Set the ends of the axes. In the chart, the wheel zooms, a drag pans, and a double click shows "
        "all.");
    setIcon(spinodal::icon("ranges"));
    setAutoRaise(true);
    setPopupMode(InstantPopup);
    setStyleSheet("QToolButton::menu-indicator { image: none; }");
    auto* form = new QWidget;
    auto* grid = new QGridLayout(form);
    for (int axis = 0; axis < 2; ++axis) {
        Row& row = rows_.at(axis);
        grid->addWidget(row.name = plain_label(), axis, 0);
        for (int end = 0; end < 2; ++end) {
            QLineEdit* box = row.ends.at(end) = new QLineEdit;
            box->setObjectName(name + (axis == 0 ? "_x" : "_y") + (end == 0 ? "_low" : "_high"));
            box->setToolTip("Where the axis ends. Left empty, it follows the curves.");
            box->setPlaceholderText(end == 0 ? "from" : "to");
            box->setFixedWidth(number_box_width(fontMetrics()));
            grid->addWidget(box, axis, 1 + end);
            connect(box, &QLineEdit::textEdited, this, changed);
        }
    }
    error_->setObjectName(name + "_ranges_error");
    error_->setFixedHeight(fontMetrics().height());
    error_->setWordWrap(false);
    error_->setMinimumWidth(44 * fontMetrics().averageCharWidth());
    error_->show();
    grid->addWidget(error_, 2, 0, 1, 3);
    setMenu(new QMenu(this));
    auto* holder = new QWidgetAction(menu());
    holder->setDefaultWidget(form);
    holder->setToolTip(toolTip());
    menu()->setToolTipsVisible(true);
    menu()->addAction(holder);
    connect(menu(), &QMenu::aboutToShow, this, [this] { rows_[0].ends[0]->setFocus(); });
}

void AxisRanges::apply(PlotData& data) {
    error_->clear();
    for (int number = 0; PlotData::Axis * axis : {&data.x, &data.y}) {
        Row& row = rows_.at(number++);
        if (axis->name.isEmpty()) continue;
        if (row.name->text() != axis->name) std::ranges::for_each(row.ends, &QLineEdit::clear);
        row.name->setText(axis->name);
        const PlotData::Axis wanted = with_ends_in(row.ends, *axis);
        if (const char* fault = wanted.fault()) {
            error_->setText(fault);
        } else {
            *axis = wanted;
        }
    }
}

PlotData::Axis AxisRanges::typed(int axis) const {
    const PlotData::Axis wanted = with_ends_in(rows_.at(axis).ends, {});
    return wanted.fault() == nullptr ? wanted : PlotData::Axis();
}

void AxisRanges::set(int axis, Range ends) {
    const double size = std::max(std::abs(ends.low), std::abs(ends.high));
    if (!(ends.width() > 1e-11 * size && size < 1e200 && size > 1e-200)) return;
    const int digits = 4 + static_cast<int>(std::max(0.0, std::log10(size / ends.width())));
    rows_.at(axis).ends[0]->setText(QString::number(ends.low, 'g', digits));
    rows_.at(axis).ends[1]->setText(QString::number(ends.high, 'g', digits));
}

void AxisRanges::clear() {
    for (const Row& row : rows_) std::ranges::for_each(row.ends, &QLineEdit::clear);
}

}  // namespace spinodal

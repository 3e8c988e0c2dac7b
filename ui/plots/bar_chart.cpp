#include "ui/plots/bar_chart.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include "ui/plots/scale.hpp"

namespace spinodal {
namespace {

constexpr int gap = 6;

}  // namespace

void BarChart::show_bars(std::vector<Bar> bars, PlotData::Axis axis) {
    bars_ = std::move(bars);
    axis_ = std::move(axis);
    updateGeometry();
    update();
}

QSize BarChart::minimumSizeHint() const {
    return {58 * fontMetrics().averageCharWidth(),
            (static_cast<int>(bars_.size()) + 3) * fontMetrics().height()};
}

double BarChart::row_height() const {
    return (height() - 2.0 * fontMetrics().height() - 3 * gap) /
           static_cast<double>(std::max<std::size_t>(bars_.size(), 1));
}

void BarChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    const QFontMetrics metrics = fontMetrics();
    Scale scale(axis_);
    int names = 0;
    int texts = 3 * gap;
    for (const Bar& bar : bars_) {
        names = std::max(names, metrics.horizontalAdvance(bar.name));
        if (!scale.takes(bar.value)) continue;
        texts = std::max(texts, metrics.horizontalAdvance(bar.text));
        for (const double value : {bar.value, axis_.log ? bar.value / 2 : 0}) scale.include(value);
    }
    const QRectF area(names + 2 * gap, gap, width() - names - texts - 4 * gap,
                      row_height() * static_cast<double>(bars_.size()));
    const auto position = [&](double share) { return area.left() + area.width() * std::max(0.0, share); };

    QColor faint = palette().text().color();
    faint.setAlpha(28);
    const bool has_bars = std::ranges::any_of(bars_, [&](const Bar& bar) { return scale.takes(bar.value); });
    for (const Tick& tick : has_bars ? scale.ticks(std::max(2, qRound(area.width()) / (4 * metrics.height())))
                                     : std::vector<Tick>()) {
        painter.fillRect(QRectF(position(tick.value), area.top(), 1, area.height()), faint);
        painter.drawText(QRectF(position(tick.value) - 50, area.bottom() + gap / 2.0, 100, metrics.height()),
                         Qt::AlignCenter, tick.label);
    }
    painter.drawText(
        QRectF(area.left(), area.bottom() + metrics.height() + gap, area.width(), metrics.height()),
        Qt::AlignCenter, axis_.name);

    QRectF row(0, area.top(), width(), row_height());
    for (const Bar& bar : bars_) {
        const bool drawn = scale.takes(bar.value);
        const double end = drawn ? position(scale.share_of(bar.value)) : area.left();
        painter.fillRect(
            QRectF(area.left(), row.top() + 0.15 * row.height(), end - area.left(), 0.7 * row.height()),
            bar.colour);
        painter.setPen((drawn || !has_bars ? palette().text() : palette().placeholderText()).color());
        painter.drawText(row.adjusted(0, 0, area.left() - gap - width(), 0),
                         Qt::AlignRight | Qt::AlignVCenter, bar.name);
        painter.drawText(row.adjusted(end + gap, 0, 0, 0), Qt::AlignVCenter, bar.text);
        row.translate(0, row.height());
    }
}

bool BarChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto row = static_cast<std::size_t>(std::max(0, help->y() - gap) / row_height());
    QToolTip::showText(help->globalPos(), row < bars_.size() ? bars_[row].tip : QString(), this);
    return true;
}

}  // namespace spinodal

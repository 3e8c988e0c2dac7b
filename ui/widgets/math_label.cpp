#include "ui/widgets/math_label.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QtMath>

namespace spinodal {
namespace {

constexpr int margin = 4;

}  // namespace

MathLabel::MathLabel() {
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
}

void MathLabel::set_math(MathRow row, const QString& remark) {
    row_ = std::move(row);
    remark_ = remark;
    page_.first = -1;
    setAccessibleName(joined(row_).text);
    setAccessibleDescription(remark);
    updateGeometry();
    update();
}

void MathLabel::on_activated(std::function<void()> act) {
    act_ = std::move(act);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::IBeamCursor);
}

const MathBox& MathLabel::page(int width) const {
    if (width != page_.first)
        page_ = {width, broken_into_lines(row_, (width - 2 * margin) / em()).scaled(em(), em())};
    return page_.second;
}

int MathLabel::heightForWidth(int width) const {
    return qCeil(page(width).ascent + page(width).descent) + 2 * margin;
}

void MathLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    if (act_ && (underMouse() || hasFocus())) {
        QColor tint = palette().highlight().color();
        painter.setPen(hasFocus() ? QPen(tint) : QPen(Qt::NoPen));
        tint.setAlpha(30);
        painter.setBrush(tint);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    }
    const MathBox& math = page(width());
    const double baseline = std::round(margin + math.ascent);
    // Outlines are not hinted, so on a coarse screen their thin strokes need a little help.
    painter.setPen(QPen(palette().text(), devicePixelRatioF() < 1.5 ? 0.18 : 0.05));
    painter.setBrush(palette().text());
    painter.drawPath(math.ink.translated(margin, baseline));
    QFont small = font();
    small.setPixelSize(qRound(0.88 * fontInfo().pixelSize()));
    painter.setFont(small);
    const double start = width() - margin - painter.fontMetrics().horizontalAdvance(remark_);
    painter.setPen(palette().placeholderText().color());
    if (start > math.width + 3 * margin) painter.drawText(QPointF(start, baseline), remark_);
}

void MathLabel::mousePressEvent(QMouseEvent* event) {
    if (act_ && event->button() == Qt::LeftButton) act_();
}

void MathLabel::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (!act_ || (key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_F2))
        return QWidget::keyPressEvent(event);
    act_();
}

}  // namespace spinodal

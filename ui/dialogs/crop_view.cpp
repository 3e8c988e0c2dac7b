#include "ui/dialogs/crop_view.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>

namespace spinodal {

void CropView::show_picture(QImage picture, QSize original, QRect chosen) {
    picture_ = std::move(picture);
    original_ = original;
    chosen_ = chosen;
    update();
}

void CropView::on_chosen(std::function<void(QRect)> chosen) {
    choose_ = std::move(chosen);
    setCursor(Qt::CrossCursor);
}

QTransform CropView::placement() const {
    const QSizeF fitted = QSizeF(original_).scaled(size(), Qt::KeepAspectRatio).expandedTo({16, 16});
    return QTransform::fromTranslate((width() - fitted.width()) / 2, (height() - fitted.height()) / 2)
        .scale(fitted.width() / original_.width(), fitted.height() / original_.height());
}

void CropView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRectF whole = placement().mapRect(QRectF({}, original_));
    painter.setRenderHint(QPainter::SmoothPixmapTransform, picture_.width() > whole.width() / 2);
    painter.drawImage(whole, picture_);
    if (chosen_.isEmpty()) return;
    const QRectF chosen = placement().mapRect(QRectF(chosen_));
    QPainterPath outside;
    outside.addRect(whole);
    outside.addRect(chosen);
    painter.fillPath(outside, QColor(0, 0, 0, 140));
    painter.setPen(QPen(QColor(0xe0701a), 2));
    painter.drawRect(chosen);
}

void CropView::mousePressEvent(QMouseEvent* event) {
    anchor_ = event->position();
}

void CropView::mouseMoveEvent(QMouseEvent* event) {
    const QRect dragged =
        placement().inverted().mapRect(QRectF(anchor_, event->position()).normalized()).toRect() &
        QRect({}, original_);
    if (choose_ && !dragged.isEmpty()) choose_(dragged);
}

}  // namespace spinodal

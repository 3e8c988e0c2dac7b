#include "ui/plots/plot.hpp"

#include <QApplication>
#include <QPainter>
#include <QTimer>
#include <QWheelEvent>

namespace spinodal {

Plot::Plot() : click_(new QTimer(this)) {
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
    click_->setSingleShot(true);
    click_->setInterval(std::min(QApplication::doubleClickInterval(), 300));
    connect(click_, &QTimer::timeout, this, [this] { gestures.clicked(clicked_x_); });
}

void Plot::show_data(PlotData data) {
    data_ = std::move(data);
    update();
}

void Plot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    const ChartDrawing drawn = drawing();
    drawn.paint(painter);
    if (mouse_ && !grip_) drawn.paint_crosshair(painter, *mouse_);
}

void Plot::leaveEvent(QEvent* /*event*/) {
    mouse_.reset();
    update();
}

/// Over the labels on the left it zooms the vertical axis, and elsewhere the horizontal one.
void Plot::wheelEvent(QWheelEvent* event) {
    const ChartDrawing drawn = drawing();
    if (!gestures.zoomed || drawn.x().ticks(3).empty()) return;
    const QRectF& area = drawn.area();
    const bool is_upright = event->position().x() < area.left() && data_.strips.size() < 2;
    const Scale& scale = is_upright ? drawn.y() : drawn.x();
    const double pivot = std::clamp(is_upright ? (area.bottom() - event->position().y()) / area.height()
                                               : (event->position().x() - area.left()) / area.width(),
                                    0.0, 1.0);
    const double factor = std::exp2(-event->angleDelta().y() / 360.0);
    gestures.zoomed(is_upright ? 1 : 0,
                    {scale.value_at(pivot * (1 - factor)), scale.value_at(pivot + (1 - pivot) * factor)});
}

bool Plot::is_on_handle(const ChartDrawing& drawn, QPointF position) const {
    return gestures.handle_dragged && data_.handle &&
           QLineF(position, drawn.position_of(data_.handle->point)).length() < 12;
}

void Plot::mousePressEvent(QMouseEvent* event) {
    const ChartDrawing drawn = drawing();
    if (event->button() == Qt::RightButton || drawn.x().ticks(3).empty()) return;
    grip_ = {event->position(), {drawn.x(), drawn.y()}, drawn.area().size()};
    if (event->button() != Qt::LeftButton) return;
    grip_->holds_handle = is_on_handle(drawn, event->position());
    if (gestures.span_dragged && data_.span && drawn.x().takes(data_.span->low)) {
        grip_->span.emplace(Range{drawn.x().share_of(data_.span->low), drawn.x().share_of(data_.span->high)},
                            (event->position().x() - drawn.area().left()) / drawn.area().width(),
                            6 / drawn.area().width());
    }
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    mouse_ = event->position();
    update();
    if (event->buttons() == Qt::NoButton) grip_.reset();
    if (grip_) return drag(*mouse_);
    setCursor(is_on_handle(drawing(), *mouse_)      ? Qt::SizeAllCursor
              : gestures.span_dragged && data_.span ? Qt::SizeHorCursor
                                                    : Qt::CrossCursor);
}

void Plot::drag(QPointF position) {
    const QPointF moved = position - grip_->start;
    grip_->has_moved |= moved.manhattanLength() >= QApplication::startDragDistance() / 2.0;
    if (!grip_->has_moved) return;
    const ChartDrawing drawn = drawing();
    const QRectF& area = drawn.area();
    const QPointF inside(std::clamp(position.x(), area.left(), area.right()),
                         std::clamp(position.y(), area.top(), std::max(area.top(), area.bottom())));
    if (grip_->holds_handle) return gestures.handle_dragged(drawn.point_at(inside));
    const auto& [x, y] = grip_->scales;
    if (grip_->span) {
        const Range span = grip_->span->to((inside.x() - area.left()) / area.width());
        return gestures.span_dragged({x.value_at(span.low), x.value_at(span.high)});
    }
    if (!gestures.zoomed) return;
    const double across = -moved.x() / grip_->size.width();
    const double up = moved.y() / grip_->size.height();
    // An upright axis that follows the curves goes on doing so.
    if (data_.y.low && data_.y.high) gestures.zoomed(1, {y.value_at(up), y.value_at(1 + up)});
    gestures.zoomed(0, {x.value_at(across), x.value_at(1 + across)});
}

void Plot::mouseReleaseEvent(QMouseEvent* event) {
    const std::optional<Grip> grip = std::exchange(grip_, std::nullopt);
    const ChartDrawing drawn = drawing();
    update();
    if (!grip || grip->has_moved || event->button() != Qt::LeftButton || !gestures.clicked ||
        !drawn.area().contains(event->position()))
        return;
    clicked_x_ = drawn.point_at(event->position()).x();
    click_->start();
}

void Plot::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    click_->stop();
    if (gestures.fitted) gestures.fitted();
}

}  // namespace spinodal

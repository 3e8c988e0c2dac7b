#include "ui/views/volume_view.hpp"

#include <QPainter>
#include <QWheelEvent>
#include <cmath>

#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {

VolumeView::VolumeView(Session& session, Place place) : RunView(session, place, Quantity::volume) {
    for (QLabel*& label : labels_) {
        label = plain_label();
        label->setParent(canvas_);
        label->setAlignment(Qt::AlignCenter);
    }
    setCursor(Qt::OpenHandCursor);
    connect(&session, &Session::progressed, this, [this] {
        canvas_->set_hurried(session_.status().running);
        if (!isVisible()) return;
        place_labels();
        update(QRegion(rect()) - canvas_->geometry());
    });
}

Shading VolumeView::shading(const Caption& shown) const {
    return scene_.shading(shown.grid, look_.range(shown), canvas_->size(), palette().text().color());
}

void VolumeView::show_frame() {
    if (caption().regions[Quantity::volume].pixel_count() > 0) canvas_->update();
    if (!caption().is_preview) return;
    place_labels();
    update();
}

void VolumeView::set_scene(const VolumeScene& scene) {
    if (scene == std::exchange(scene_, scene)) return;
    arrange();
    update();
}

Drawing VolumeView::as_drawing() const {
    Drawing drawing{.show = panel_name(caption().name_of(look_.quantity)),
                    .camera = scene_.orbit.numbers(),
                    .invert = scene_.low_side};
    if (scene_.planes != VolumeScene().planes) drawing.through = {scene_.planes.begin(), scene_.planes.end()};
    drawing.clip = scene_.clipped_axis.has_value();
    if (drawing.clip) drawing.plane = std::string(1, "xyz"[*scene_.clipped_axis]);
    return drawing;
}

void VolumeView::zoom_by(double factor) {
    scene_.orbit.zoom_by(factor);
    arrange();
}

void VolumeView::fit() {
    scene_.orbit = {};
    arrange();
}

void VolumeView::turn(QPointF degrees) {
    scene_.orbit.turn(degrees);
    arrange();
}

void VolumeView::arrange() {
    const QMargins margins = Figure::margins(fontMetrics()) + 4;
    canvas_->setGeometry(rect().adjusted(0, margins.top(), -margins.right(), -margins.top() / 2));
    canvas_->update();
    place_labels();
    const QSize pixels = canvas_->size() * devicePixelRatioF();
    tell_engine([&](Watch& watch) {
        watch.viewports[Quantity::volume].pixels = {pixels.width(), pixels.height()};
    });
    emit arranged();
}

void VolumeView::place_labels() {
    for (std::size_t axis = 0;
         const VolumeScene::Label& label : scene_.labels(caption(), canvas_->size(), fontMetrics())) {
        labels_.at(axis)->setText(label.text);
        labels_.at(axis++)->setGeometry(label.place);
    }
}

bool VolumeView::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Resize || type == QEvent::Show || type == QEvent::Hide ||
        type == QEvent::FontChange || type == QEvent::ScreenChangeInternal)
        arrange();
    return QWidget::event(event);
}

void VolumeView::paintEvent(QPaintEvent* /*event*/) {
    if (run().frame().serial == 0) return;
    QPainter painter(this);
    painter.setPen(palette().text().color());
    paint_heading(painter, scene_.title(caption(), look_));
    Figure(caption(), look_, {}).paint_colour_bar(painter, canvas_->geometry());
}

void VolumeView::wheelEvent(QWheelEvent* event) {
    zoom_by(std::exp2(event->angleDelta().y() / 480.0));
}

void VolumeView::mousePressEvent(QMouseEvent* event) {
    RunView::mousePressEvent(event);
    mouse_ = event->position();
    canvas_->set_hurried(true);
}

void VolumeView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    canvas_->set_hurried(session_.status().running);
}

void VolumeView::mouseMoveEvent(QMouseEvent* event) {
    if (!event->buttons().testFlag(Qt::RightButton))
        turn((event->position() - std::exchange(mouse_, event->position())) / 3);
}

void VolumeView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    fit();
}

void VolumeView::keyPressEvent(QKeyEvent* event) {
    constexpr double stride = 10;
    switch (event->key()) {
    case Qt::Key_Left: return turn({-stride, 0});
    case Qt::Key_Right: return turn({stride, 0});
    case Qt::Key_Up: return turn({0, -stride});
    case Qt::Key_Down: return turn({0, stride});
    default: QWidget::keyPressEvent(event);
    }
}

}  // namespace spinodal

#include "ui/views/volume_view.hpp"

#include <QOpenGLShaderProgram>
#include <QPainter>
#include <QWheelEvent>
#include <cmath>

#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

QVector3D vector_of(const std::array<double, 3>& values) {
    return {static_cast<float>(values[0]), static_cast<float>(values[1]), static_cast<float>(values[2])};
}

}  // namespace

VolumeView::VolumeView(Session& session)
    : session_(session),
      canvas_(new Canvas(
          session, look_, "resources/shaders/volume.frag",
          [this](QOpenGLShaderProgram& program, const Caption&) { set_uniforms(program); }, this)) {
    for (QLabel*& label : labels_) {
        label = plain_label();
        label->setParent(canvas_);
    }
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::OpenHandCursor);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    connect(&session, &Session::frame_arrived, this, [this] {
        if (caption().regions[Quantity::volume].pixel_count() > 0) canvas_->update();
    });
    connect(&session, &Session::progressed, this, [this] {
        canvas_->set_hurried(session_.status().running);
        if (!isVisible()) return;
        place_labels();
        update(QRegion(rect()) - canvas_->geometry());
    });
}

void VolumeView::set_look(const Look& look) {
    look_ = look;
    look_.quantity = Quantity::volume;
    canvas_->update();
    update();
}

void VolumeView::set_settings(const Settings& settings) {
    settings_ = settings;
    canvas_->set_constants("const int style = " + std::to_string(static_cast<int>(settings.style)) + ";\n");
}

QImage VolumeView::picture() {
    canvas_->set_hurried(false);
    return grab().toImage();
}

void VolumeView::zoom_by(double factor) {
    orbit_.zoom_by(factor);
    arrange();
}

void VolumeView::fit() {
    orbit_ = {};
    arrange();
}

const Caption& VolumeView::caption() const {
    return session_.frame().caption;
}

QVector3D VolumeView::sides() const {
    const std::array<double, 3>& length = caption().grid.length;
    const double diagonal = std::hypot(length[0], length[1], length[2]);
    return vector_of({length[0] / diagonal, length[1] / diagonal, length[2] / diagonal});
}

void VolumeView::set_uniforms(QOpenGLShaderProgram& program) const {
    const QVector3D whole(1, 1, 1);
    const QVector3D eye = orbit_.eye() / sides() + whole / 2;
    const QSizeF spread = orbit_.spread(canvas_->size());
    const std::array<QVector3D, 3> columns{orbit_.right() * static_cast<float>(spread.width()),
                                           orbit_.down() * static_cast<float>(spread.height()),
                                           orbit_.forward()};
    QMatrix3x3 rays;
    for (int i = 0; i < 9; ++i) rays(i % 3, i / 3) = (columns.at(i / 3) / sides())[i % 3];
    const QVector3D planes = vector_of(settings_.planes);
    QVector3D kept_from;
    QVector3D kept_to = whole;
    if (const std::optional<int> axis = settings_.clipped_axis)
        (eye[*axis] > planes[*axis] ? kept_to : kept_from)[*axis] = planes[*axis];

    program.setUniformValue("sides", sides());
    program.setUniformValue("eye", eye);
    program.setUniformValue("rays", rays);
    program.setUniformValue("light",
                            (-orbit_.forward() - 1.1F * orbit_.down() - 0.6F * orbit_.right()).normalized());
    program.setUniformValue("kept_from", kept_from);
    program.setUniformValue("kept_to", kept_to);
    program.setUniformValue("planes", planes);
    program.setUniformValue("threshold", static_cast<float>(settings_.threshold));
    program.setUniformValue("side", settings_.low_side ? -1.0F : 1.0F);
    program.setUniformValue("ink", palette().text().color());
}

void VolumeView::turn(QPointF degrees) {
    orbit_.turn(degrees);
    arrange();
}

void VolumeView::arrange() {
    const QMargins margins = Figure::margins(fontMetrics()) + 4;
    canvas_->setGeometry(rect().adjusted(0, margins.top(), -margins.right(), -margins.top() / 2));
    canvas_->update();
    place_labels();
    Watch watch = session_.watch();
    const QSize pixels = isVisible() ? canvas_->size() * devicePixelRatioF() : QSize(0, 0);
    watch.viewports[Quantity::volume].pixels = {pixels.width(), pixels.height()};
    session_.set_watch(watch);
}

/// Each axis is named beside the one of its four edges that lies lowest, or for z furthest left.
void VolumeView::place_labels() {
    const Grid& grid = caption().grid;
    const QPointF centre = QRectF(canvas_->rect()).center();
    for (int axis = 0; axis < 3; ++axis) {
        QPointF chosen = centre;
        for (int edge = 0; edge < 4; ++edge) {
            QVector3D middle;
            middle[(axis + 1) % 3] = edge % 2 == 0 ? -0.5 : 0.5;
            middle[(axis + 2) % 3] = edge < 2 ? -0.5 : 0.5;
            const QPointF place = orbit_.project(middle * sides(), canvas_->size());
            if (axis == 2 ? place.x() < chosen.x() : place.y() > chosen.y()) chosen = place;
        }
        QLabel& label = *labels_.at(axis);
        label.setText(QString("%1: %2").arg(QString("xyz").at(axis)).arg(grid.length.at(axis)) +
                      after_number(caption().units.length));
        label.adjustSize();
        const QPointF offset(chosen.x() < centre.x() ? -label.width() - 6 : 6,
                             axis == 2 ? -label.height() / 2 : 4);
        label.move((chosen + offset).toPoint());
    }
}

bool VolumeView::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Resize || type == QEvent::Show || type == QEvent::Hide ||
        type == QEvent::ScreenChangeInternal)
        arrange();
    return QWidget::event(event);
}

void VolumeView::paintEvent(QPaintEvent* /*event*/) {
    if (session_.frame().serial == 0) return;
    QPainter painter(this);
    painter.setPen(palette().text().color());
    painter.drawText(QRect(0, 0, canvas_->width(), canvas_->y()), Qt::AlignCenter, time_title(caption()));
    Figure(caption(), look_, {}).paint_colour_bar(painter, canvas_->geometry());
}

void VolumeView::wheelEvent(QWheelEvent* event) {
    zoom_by(std::exp2(event->angleDelta().y() / 480.0));
}

void VolumeView::mousePressEvent(QMouseEvent* event) {
    mouse_ = event->position();
    canvas_->set_hurried(true);
}

void VolumeView::mouseReleaseEvent(QMouseEvent* /*event*/) {
    canvas_->set_hurried(session_.status().running);
}

void VolumeView::mouseMoveEvent(QMouseEvent* event) {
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

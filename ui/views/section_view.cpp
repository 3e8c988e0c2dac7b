#include "ui/views/section_view.hpp"

#include <fmt/format.h>

#include <QPainter>
#include <QWheelEvent>
#include <cmath>

#include "ui/session.hpp"
#include "ui/views/canvas.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {

SectionView::SectionView(Session& session, Place place, Quantity quantity)
    : RunView(session, place, quantity) {
    setMouseTracking(true);
    // The scale of values is redrawn less often than the picture, since text costs more.
    connect(&session, &Session::progressed, this, [this] {
        const bool profile = caption().grid.axes == 1;
        update(rect().adjusted(profile ? 0 : canvas_->geometry().right() + 2, 0, 0, 0));
    });
}

Drawing SectionView::as_drawing() const {
    const std::string name = caption().name_of(look_.quantity);
    const bool is_derived = look_.quantity == Quantity::power || look_.quantity == Quantity::difference;
    Drawing drawing{.show = is_derived ? name : panel_name(name),
                    .blocky = !look_.smooth && look_.quantity != Quantity::power};
    const Section& section = caption().section;
    for (int direction = 0; direction < std::min(2, caption().grid.axes) && (zoom_ != 1 || tiled_);
         ++direction) {
        const double step = tick_step(
            {0, viewport_.extent.at(direction) * side_length(look_.quantity, caption(), direction)}, 2000);
        for (const double share : {0, 1}) {
            const double end =
                coordinate(look_.quantity, caption(), direction,
                           viewport_.start.at(direction) + share * viewport_.extent.at(direction));
            (direction == 0 ? drawing.x : drawing.y)
                .push_back(QString::number(std::round(end / step) * step, 'g', 12).toDouble());
        }
    }
    if (caption().grid.axes < 3) return drawing;
    drawing.plane = std::string(1, "xyz"[section.normal]);
    drawing.through = {0.5, 0.5, 0.5};
    drawing.through[section.normal] =
        (section.depth + 0.5) / static_cast<double>(caption().box.size.at(section.normal));
    return drawing;
}

void SectionView::set_tiled(bool tiled) {
    tiled_ = tiled;
    if (tiled && zoom_ == 1) zoom_ = 0.5;
    arrange();
}

void SectionView::zoom_by(double factor) {
    zoom_about(QRectF(canvas_->geometry()).center(), factor);
}

void SectionView::fit_at(double zoom) {
    zoom_ = zoom;
    centre_ = {0.5, 0.5};
    arrange();
}

void SectionView::follow(const SectionView& other) {
    if (std::tie(zoom_, centre_, tiled_) == std::tie(other.zoom_, other.centre_, other.tiled_)) return;
    std::tie(zoom_, centre_, tiled_) = std::tie(other.zoom_, other.centre_, other.tiled_);
    if (isVisible()) arrange();
}

std::array<double, 3> SectionView::place_at(QPointF position) const {
    const Grid& grid = caption().grid;
    const Section& section = caption().section;
    const std::array fractions{fraction_at(position).x(), fraction_at(position).y()};
    std::array<double, 3> place{};
    place.at(section.normal) = caption().box.coordinate(section.normal, section.depth);
    for (int direction = 0; direction < std::min(2, grid.axes); ++direction) {
        const int axis = section.axes().at(direction);
        place.at(axis) =
            grid.coordinate(axis, 0) +
            std::floor(fractions.at(direction) * section.points(grid).at(direction)) * grid.spacing(axis);
    }
    return caption().mirror.folded(caption().box, place);
}

QPointF SectionView::position_of(const std::array<double, 3>& place) const {
    const auto along = [&](int direction, int pixels) {
        const Range side{coordinate(Quantity::field, caption(), direction, 0),
                         coordinate(Quantity::field, caption(), direction, 1)};
        return (side.fraction_at(place.at(caption().section.axes().at(direction))) -
                viewport_.start.at(direction)) /
               viewport_.extent.at(direction) * pixels;
    };
    return canvas_->pos() + QPointF(along(0, canvas_->width()), along(1, canvas_->height()));
}

double SectionView::pixels_per_length() const {
    return canvas_->width() / (viewport_.extent[0] * side_length(Quantity::field, caption(), 0));
}

Shading SectionView::shading(const Caption& shown) const {
    Shading shading{"resources/shaders/section.frag"};
    const Region& region = shown.regions[look_.quantity];
    const std::array points = shown.points(look_.quantity);
    const auto set_pair = [&](const char* name, const auto& along) {
        shading.uniforms[name] = floats({1.0 * along(0), 1.0 * along(1)});
    };
    const auto coverage = [&](int axis) {
        return static_cast<double>(region.span.at(axis)) / points.at(axis);
    };
    set_pair("pixels", [&](int axis) { return region.pixels.at(axis); });
    set_pair("extent", [&](int axis) { return viewport_.extent.at(axis); });
    set_pair("coverage", coverage);
    set_pair("start", [&](int axis) {
        const double start =
            viewport_.start.at(axis) - static_cast<double>(region.start.at(axis)) / points.at(axis);
        return start - std::floor(start);
    });
    for (const int end : {0, 1}) {
        set_pair(end == 0 ? "first" : "last", [&](int axis) -> double {
            if (look_.quantity == Quantity::power || !shown.grid.wall.at(shown.section.axes().at(axis)))
                return end;
            const double half_pixel = 0.5 * coverage(axis) / region.pixels.at(axis);
            return (std::abs(end - half_pixel) - viewport_.start.at(axis)) / viewport_.extent.at(axis);
        });
    }
    shading.uniforms["bands"] = floats({look_.contours + 1.0});
    shading.uniforms["stroke"] = floats({devicePixelRatioF()});
    shading.constants = fmt::format("const bool blend = {}, profile = {}, contours = {};\n", look_.smooth,
                                    shown.grid.axes == 1, look_.contours > 0);
    return shading;
}

void SectionView::show_frame() {
    if (caption().grid != arranged_grid_ || caption().section != arranged_section_ ||
        caption().units != arranged_units_)
        arrange();
    if (caption().regions[look_.quantity].pixel_count() > 0 || caption().is_preview) canvas_->update();
    if (caption().is_preview != std::exchange(shows_preview_, caption().is_preview)) update();
    if (const QString now = reading(); now != std::exchange(reading_, now)) emit pointed(now);
}

void SectionView::arrange() {
    arranged_grid_ = caption().grid;
    arranged_section_ = caption().section;
    arranged_units_ = caption().units;
    const bool profile = caption().grid.axes == 1;
    QMargins margins = Figure::margins(fontMetrics()) + 4;
    if (profile) margins.setRight(2 * margins.top());
    const QRect room = rect().marginsRemoved(margins);
    if (room.isEmpty()) return;
    const QSizeF sides(side_length(look_.quantity, caption(), 0), side_length(look_.quantity, caption(), 1));

    const std::array points = caption().points(look_.quantity);
    if (run().frame().serial > 0) {
        zoom_ = std::clamp(zoom_, tiled_ ? 0.125 : 1,
                           std::clamp(std::max(points[0], points[1]) / 4.0, 1.0, 4096.0));
    }
    // Unless it is tiled, the section always covers the place that it has when it fits.
    const double slack = tiled_ ? INFINITY : std::max(0.0, 1 - 1 / zoom_) / 2;
    centre_ = {std::clamp(centre_.x(), 0.5 - slack, 0.5 + slack),
               profile ? 0.5 : std::clamp(centre_.y(), 0.5 - slack, 0.5 + slack)};
    const QSizeF size = profile ? QSizeF(room.width() * zoom_, room.height())
                                : sides.scaled(room.size(), Qt::KeepAspectRatio) * zoom_;
    const QPointF corner =
        QRectF(room).center() - QPointF(centre_.x() * size.width(), centre_.y() * size.height());
    const QRect whole(corner.toPoint(), size.toSize().expandedTo({1, 1}));
    const QRect shown = tiled_ ? room : room & whole;

    const QSizeF unit = whole.size();
    viewport_.start = {(shown.x() - whole.x()) / unit.width(), (shown.y() - whole.y()) / unit.height()};
    viewport_.extent = {shown.width() / unit.width(), shown.height() / unit.height()};
    viewport_.pixels = {qRound(shown.width() * devicePixelRatioF()),
                        qRound(shown.height() * devicePixelRatioF())};
    canvas_->setGeometry(shown);
    canvas_->update();
    update();
    ask_for_picture();
    emit arranged();
}

void SectionView::ask_for_picture() {
    tell_engine([this](Watch& watch) {
        watch.viewports[look_.quantity] = viewport_;
        if (!mouse_ || !QRectF(canvas_->geometry()).contains(mapFrom(window(), *mouse_))) return;
        const QPointF fraction = fraction_at(mapFrom(window(), *mouse_));
        const std::array points = caption().points(look_.quantity);
        const auto point = [](double place, int count) {
            return static_cast<int>((place - std::floor(place)) * count) % count;
        };
        watch.cursor = {look_.quantity, {point(fraction.x(), points[0]), point(fraction.y(), points[1])}};
    });
}

void SectionView::zoom_about(QPointF position, double factor) {
    const QPointF before = fraction_at(position);
    zoom_ *= factor;
    arrange();
    centre_ += before - fraction_at(position);
    arrange();
}

void SectionView::pan(QPointF pixels) {
    centre_ += fraction_at({}) - fraction_at(pixels);
    arrange();
}

QPointF SectionView::fraction_at(QPointF position) const {
    const QPointF inside = position - canvas_->pos();
    return {viewport_.start[0] + inside.x() / canvas_->width() * viewport_.extent[0],
            viewport_.start[1] + inside.y() / canvas_->height() * viewport_.extent[1]};
}

QString SectionView::reading() const {
    const std::optional<Cursor>& cursor = caption().cursor;
    if (!cursor || cursor->quantity != look_.quantity) return {};
    QString text;
    for (int direction = 0; direction < std::min(2, caption().grid.axes); ++direction) {
        const double fraction =
            (cursor->point.at(direction) + 0.5) / caption().points(look_.quantity).at(direction);
        const double place = coordinate(look_.quantity, caption(), direction, fraction);
        const bool zero = std::abs(place) < 1e-12 * side_length(look_.quantity, caption(), direction);
        text += coordinate_name(look_.quantity, caption(), direction) + " = " +
                number_text(zero ? 0 : place) + "   ";
    }
    const std::vector<double>& values = caption().cursor_values;
    if (std::isnan(values.front())) return text + "outside the mask";
    // Of many fields, those that count here.
    const double least = values.size() > 8 ? std::ranges::max(values) / 10 : -INFINITY;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] < least) continue;
        text += (look_.is_composite(caption()) ? with_symbols(qt(caption().fields[i]))
                                               : value_name(look_.quantity, caption())) +
                " = " + number_text(values[i]) + "   ";
    }
    return text.trimmed();
}

bool SectionView::event(QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Leave) mouse_.reset();
    if (type == QEvent::Leave || type == QEvent::Hide || type == QEvent::Move) ask_for_picture();
    if (type == QEvent::Resize || type == QEvent::Show || type == QEvent::FontChange ||
        type == QEvent::ScreenChangeInternal)
        arrange();
    return QWidget::event(event);
}

void SectionView::paintEvent(QPaintEvent* /*event*/) {
    if (run().frame().serial == 0 || (caption().is_preview && look_.quantity != Quantity::field)) return;
    QPainter painter(this);
    painter.setPen(palette().text().color());
    const Figure figure(caption(), look_, viewport_);
    figure.paint_axes(painter, canvas_->geometry());
    figure.paint_colour_bar(painter, canvas_->geometry());
    paint_heading(painter, {});
}

void SectionView::wheelEvent(QWheelEvent* event) {
    zoom_about(event->position(), std::exp2(event->angleDelta().y() / 360.0));
}

void SectionView::mousePressEvent(QMouseEvent* event) {
    RunView::mousePressEvent(event);
    mouse_ = mapTo(window(), event->position());
}

void SectionView::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<QPointF> before = std::exchange(mouse_, mapTo(window(), event->position()));
    if (before && (event->buttons() & ~Qt::RightButton) != 0) pan(*mouse_ - *before);
    setCursor(canvas_->geometry().contains(event->position().toPoint()) ? Qt::CrossCursor : Qt::ArrowCursor);
    ask_for_picture();
}

void SectionView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    fit();
}

void SectionView::keyPressEvent(QKeyEvent* event) {
    constexpr double stride = 40;
    switch (event->key()) {
    case Qt::Key_Left: return pan({stride, 0});
    case Qt::Key_Right: return pan({-stride, 0});
    case Qt::Key_Up: return pan({0, stride});
    case Qt::Key_Down: return pan({0, -stride});
    default: QWidget::keyPressEvent(event);
    }
}

}  // namespace spinodal

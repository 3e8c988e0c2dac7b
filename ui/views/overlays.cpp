#include "ui/views/overlays.hpp"

#include <QPainter>
#include <cmath>

#include "ui/widgets/clipping.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"

namespace spinodal {
namespace {

constexpr double arrow_pitch = 22;
constexpr double line_pitch = 13;

double length_of(QPointF vector) {
    return std::hypot(vector.x(), vector.y());
}

/// The vectors at any place of the area, which are NaN outside a mask.
class VectorField {
public:
    VectorField(const Caption& caption, const Viewport& viewport, const QRectF& area)
        : picture_(*caption.vectors),
          viewport_(viewport),
          area_(area),
          points_(caption.section.points(caption.grid)) {}

    QPointF at(QPointF place) const {
        const std::array shares{(place.x() - area_.x()) / area_.width(),
                                (place.y() - area_.y()) / area_.height()};
        const Region& region = picture_.region;
        std::array<double, 2> pixel{};
        for (const int side : {0, 1}) {
            const double along = viewport_.start.at(side) + shares.at(side) * viewport_.extent.at(side) -
                                 1.0 * region.start.at(side) / points_.at(side);
            const double inside = (along - std::floor(along)) * points_.at(side) / region.span.at(side);
            if (inside > 1) return {NAN, NAN};
            pixel.at(side) =
                std::clamp(inside * region.pixels.at(side) - 0.5, 0.0, region.pixels.at(side) - 1.0);
        }
        const auto blended = [&](const std::vector<double>& values) {
            const auto x = static_cast<int>(pixel[0]);
            const auto y = static_cast<int>(pixel[1]);
            const auto row = [&](int number) {
                const double* first = &values[static_cast<std::size_t>(number) * region.pixels[0]];
                return std::lerp(first[x], first[std::min(x + 1, region.pixels[0] - 1)], pixel[0] - x);
            };
            return std::lerp(row(y), row(std::min(y + 1, region.pixels[1] - 1)), pixel[1] - y);
        };
        return {blended(picture_.components[0]), blended(picture_.components[1])};
    }

private:
    const VectorPicture& picture_;
    const Viewport& viewport_;
    QRectF area_;
    std::array<int, 2> points_;
};

void add_head(QPainterPath& path, QPointF tip, QPointF direction, double size) {
    const QPointF back = -direction / length_of(direction) * size;
    const QPointF across(back.y() / 2, -back.x() / 2);
    path.addPolygon(QPolygonF({tip + back + across, tip, tip + back - across}));
}

/// The centres of equal cells of about that size, by rows.
std::vector<QPointF> lattice(const QRectF& area, double pitch) {
    const int columns = std::max(1, qRound(area.width() / pitch));
    const int rows = std::max(1, qRound(area.height() / pitch));
    std::vector<QPointF> places;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column)
            places.emplace_back(area.x() + (column + 0.5) * area.width() / columns,
                                area.y() + (row + 0.5) * area.height() / rows);
    }
    return places;
}

QPainterPath arrows(const VectorField& field, const QRectF& area, double largest) {
    QPainterPath path;
    for (const QPointF& place : lattice(area, arrow_pitch)) {
        const QPointF arrow = field.at(place) * (0.95 * arrow_pitch / largest);
        if (!(length_of(arrow) > 1.5)) continue;
        path.addPolygon(QPolygonF({place - arrow / 2, place + arrow / 2}));
        add_head(path, place + arrow / 2, arrow, std::min(5.0, length_of(arrow) / 2));
    }
    return path;
}

/// Each line runs both ways by the midpoint rule, until it enters a cell that a line has been in.
QPainterPath streamlines(const VectorField& field, const QRectF& area, double largest) {
    constexpr double stride = 3;
    const auto columns = static_cast<int>(area.width() / line_pitch) + 1;
    std::vector<bool> taken(static_cast<std::size_t>(columns * (area.height() / line_pitch + 2)));
    const auto cell = [&](QPointF place) {
        return static_cast<int>((place.y() - area.y()) / line_pitch) * columns +
               static_cast<int>((place.x() - area.x()) / line_pitch);
    };
    const auto heading = [&](QPointF place) {
        const QPointF vector = area.contains(place) ? field.at(place) : QPointF();
        return length_of(vector) > 1e-3 * largest ? vector / length_of(vector) : QPointF();
    };
    QPainterPath path;
    for (const QPointF& seed : lattice(area, line_pitch)) {
        if (taken[cell(seed)]) continue;
        std::vector<int> own{cell(seed)};
        taken[own[0]] = true;
        QPolygonF line{seed};
        for (const double way : {-stride, stride}) {
            std::ranges::reverse(line);
            for (int steps_in_cell = 0; steps_in_cell < 4 * line_pitch / stride; ++steps_in_cell) {
                const QPointF here = line.back();
                const QPointF turned = heading(here + heading(here) * way / 2);
                const QPointF next = here + turned * way;
                if (!(QPointF::dotProduct(turned, heading(here)) > 0) || !area.contains(next)) break;
                if (cell(next) != cell(here)) {
                    if (taken[cell(next)]) break;
                    taken[own.emplace_back(cell(next))] = true;
                    steps_in_cell = 0;
                }
                line << next;
            }
        }
        if (own.size() < 4) {
            for (const int unused : own) taken[unused] = false;
            continue;
        }
        path.addPolygon(line);
        add_head(path, line[line.size() / 2], line[line.size() / 2] - line[line.size() / 2 - 1], 5);
    }
    return path;
}

/// 0 where there is nothing to draw.
double largest_in(const VectorField& field, const QRectF& area) {
    double largest = 0;
    for (const QPointF& place : lattice(area, arrow_pitch))
        largest = std::fmax(largest, length_of(field.at(place)));
    return std::isfinite(1 / largest) ? largest : 0;
}

/// The longest arrow, with the size that it stands for.
void paint_key(QPainter& painter, const QRectF& area, const QString& name, double largest) {
    const QString label = QString("|%1| = %2").arg(with_symbols(name), number_text(largest, 2));
    const double line = painter.fontMetrics().height();
    QRectF plate(0, 0, arrow_pitch + 16 + painter.fontMetrics().horizontalAdvance(label), line + 4);
    plate.moveBottomRight(area.bottomRight() - QPointF(5, 5));
    if (!area.contains(plate)) return;
    painter.fillRect(plate, QColor(255, 255, 255, 225));
    const QPointF tail(plate.left() + 5, plate.center().y());
    const QPointF arrow(0.95 * arrow_pitch, 0);
    QPainterPath path;
    path.addPolygon(QPolygonF({tail, tail + arrow}));
    add_head(path, tail + arrow, arrow, 5);
    painter.strokePath(path, QPen(Qt::black, 1.2));
    painter.setPen(Qt::black);
    painter.drawText(plate.adjusted(0, 0, -5, 0), Qt::AlignRight | Qt::AlignVCenter, label);
}

}  // namespace

QPainterPath vector_paths(const Caption& caption, const Viewport& viewport, const QRectF& area,
                          bool streamlines) {
    if (!caption.vectors || area.isEmpty()) return {};
    const VectorField field(caption, viewport, area);
    const double largest = largest_in(field, area);
    if (largest == 0) return {};
    return streamlines ? spinodal::streamlines(field, area, largest) : arrows(field, area, largest);
}

void paint_vectors(QPainter& painter, const Caption& caption, const Viewport& viewport, const QRectF& area,
                   bool streamlines) {
    const QPainterPath paths = vector_paths(caption, viewport, area, streamlines);
    if (paths.isEmpty()) return;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    // Many small paths are far quicker to draw than one large one.
    const QList<QPolygonF> lines = paths.toSubpathPolygons();
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 130), 2.6), QPen(Qt::white, 1.1)}) {
        painter.setPen(pen);
        for (const QPolygonF& line : lines) painter.drawPolyline(line);
    }
    if (!streamlines)
        paint_key(painter, area, qt(caption.vectors->name), largest_in({caption, viewport, area}, area));
    painter.restore();
}

std::vector<QPointF> corners_of_copies(const Viewport& viewport, const QRectF& area) {
    const auto along = [&](int side, double length) {
        std::vector<double> offsets;
        for (int copy = qFloor(viewport.start.at(side));
             copy < viewport.start.at(side) + viewport.extent.at(side); ++copy)
            offsets.push_back((copy - viewport.start.at(side)) / viewport.extent.at(side) * length);
        return offsets;
    };
    std::vector<QPointF> corners;
    for (const double y : along(1, area.height())) {
        for (const double x : along(0, area.width())) corners.push_back(area.topLeft() + QPointF(x, y));
    }
    return corners;
}

/// Marching squares.
void paint_contours(QPainter& painter, const QRectF& area, const Viewport& viewport, const Picture& picture,
                    const Look& look, Range range) {
    if (picture.is_composite || !(range.width() > 0)) return;
    const QSizeF whole(area.width() / viewport.extent[0], area.height() / viewport.extent[1]);
    const QSizeF cell(whole.width() / picture.width, whole.height() / picture.height);
    const Palette colours = palette(look.colormap);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (int number = 1; number <= look.contours; ++number) {
        const double share = 1.0 * number / (look.contours + 1);
        const double level = std::lerp(range.low, range.high, share);
        const auto height = [&](QPoint point) {
            return picture.values[static_cast<std::size_t>(point.y()) * picture.width + point.x()] - level;
        };
        QList<QPointF> ends;
        for (int i = 0; i < (picture.width - 1) * (picture.height - 1); ++i) {
            const QPoint first(i % (picture.width - 1), i / (picture.width - 1));
            const std::array corners{first, first + QPoint(1, 0), first + QPoint(1, 1), first + QPoint(0, 1)};
            if (std::ranges::any_of(corners, [&](QPoint corner) { return std::isnan(height(corner)); }))
                continue;
            for (std::size_t side = 0; side < 4; ++side) {
                const QPoint from = corners.at(side);
                const QPoint to = corners.at((side + 1) % 4);
                if ((height(from) > 0) == (height(to) > 0)) continue;
                const QPointF point =
                    from + QPointF(to - from) * (height(from) / (height(from) - height(to)));
                ends << QPointF((point.x() + 0.5) * cell.width(), (point.y() + 0.5) * cell.height());
            }
        }
        const bool is_dark = qGray(colours.at(static_cast<std::size_t>(share * colours.size()))) < 102;
        painter.setPen(QPen(QColor(is_dark ? Qt::white : Qt::black), 1.1, Qt::SolidLine, Qt::RoundCap));
        for (const QPointF& corner : corners_of_copies(viewport, area)) {
            QList<QLineF> lines;
            for (qsizetype i = 1; i < ends.size(); i += 2) {
                if (const auto line = clipped(QLineF(corner + ends[i - 1], corner + ends[i]), area))
                    lines << *line;
            }
            painter.drawLines(lines);
        }
    }
    painter.restore();
}

}  // namespace spinodal

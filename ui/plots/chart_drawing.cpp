#include "ui/plots/chart_drawing.hpp"

#include <QPainter>
#include <QRegularExpression>

#include "ui/widgets/clipping.hpp"
#include "ui/widgets/colours.hpp"
#include "ui/widgets/labels.hpp"

namespace spinodal {
namespace {

constexpr double tick_length = 4;
constexpr double sample_length = 18;  // Of a line in the legend.

/// Draws text whose numbers after a ^ are raised, or only measures it where there is no painter. Returns its
/// width.
double draw_label(QPainter* painter, QPointF baseline, const QString& text, const QFont& font) {
    static const QRegularExpression exponent(R"(\^(-?\d+(?:\.\d+)?))");
    QFont small = font;
    font.pixelSize() > 0 ? small.setPixelSize(qRound(0.75 * font.pixelSize()))
                         : small.setPointSizeF(0.75 * font.pointSizeF());
    double width = 0;
    const auto draw = [&](const QString& part, const QFont& own, double rise) {
        if (painter != nullptr && !part.isEmpty()) {
            painter->setFont(own);
            painter->drawText(baseline + QPointF(width, -rise), part);
        }
        width += QFontMetricsF(own).horizontalAdvance(part);
    };
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : exponent.globalMatch(text)) {
        draw(text.mid(done, match.capturedStart() - done), font, 0);
        draw(match.captured(1).replace('-', u'−'), small, 0.4 * QFontMetricsF(font).ascent());
        done = match.capturedEnd();
    }
    draw(text.mid(done), font, 0);
    if (painter != nullptr) painter->setFont(font);
    return width;
}

QColor faded(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

QString name_of(const PlotData::Curve& curve) {
    return curve.is_foreign ? curve.name : with_symbols(curve.name);
}

}  // namespace

ChartDrawing::ChartDrawing(const PlotData& data, const QRectF& bounds, const QFont& font, Inks inks)
    : data_(data), bounds_(bounds), font_(font), metrics_(font), inks_(inks), x_(data.x) {
    // Ends that were asked for hold for all curves.
    if (data.y.low || data.y.high || data.strips.size() < 2) {
        strips_.push_back({data.strips.size() == 1 ? data.strips.front() : data.y.name, Scale(data.y)});
    } else {
        for (const QString& name : data.strips) strips_.push_back({name, Scale(data.y)});
    }
    const auto include = [&](std::size_t strip, const QPointF& point) {
        Scale& y = strips_[std::min(strip, strips_.size() - 1)].y;
        if (!x_.shows(point.x()) || !y.takes(point.y())) return;
        x_.include(point.x());
        y.include(point.y());
    };
    for (const PlotData::Curve& curve : data.curves) {
        for (std::size_t i = 0; i < curve.points.size(); ++i) {
            const QPointF& point = curve.points[i];
            include(curve.strip, point);
            for (const double side : {-1, 1}) {
                if (i < curve.errors.size()) include(curve.strip, point + QPointF(0, side * curve.errors[i]));
                if (i < curve.band.size()) include(curve.strip, point + QPointF(0, side * curve.band[i]));
            }
            // A line that comes from beyond the axis counts where it enters.
            for (const std::optional<double>& end : {data.x.low, data.x.high}) {
                const QPointF& before = curve.points[i > 0 ? i - 1 : 0];
                if (!end || !x_.takes(before.x()) || (before.x() - *end) * (point.x() - *end) >= 0) continue;
                const double share =
                    Range{x_.place(before.x()), x_.place(point.x())}.fraction_at(x_.place(*end));
                include(curve.strip, {*end, std::lerp(before.y(), point.y(), share)});
            }
        }
    }
    for (const PlotData::Mark& mark : data.marks) include(0, mark.point);
    if (data.handle) include(0, data.handle->point);
    if (data.rule && x_.shows(data.rule->x)) x_.include(data.rule->x);

    area_ = bounds.adjusted(0, arrange_legend() + 0.6 * line(), -1.2 * line(), -2.4 * line() - tick_length);
    const double gap = 0.45 * line();
    const double pitch = (area_.height() + gap) / static_cast<double>(strips_.size());
    double labels = 0;
    for (double top = area_.top(); Strip & strip : strips_) {
        strip.area = {area_.left(), std::exchange(top, top + pitch), area_.width(),
                      std::max(1.0, pitch - gap)};
        for (const Tick& tick : y_ticks(strip))
            labels = std::max(labels, metrics_.horizontalAdvance(tick.label));
    }
    // In whole lines, so that the chart seldom moves as its labels change.
    const double left = std::ceil(labels / line() + 0.1) * line() + 2 * tick_length +
                        (strips_.size() == 1 ? 1.2 * line() : 0);
    area_.setLeft(std::min(bounds.left() + left, area_.right() - 1));
    for (Strip& strip : strips_) strip.area.setLeft(area_.left());
}

double ChartDrawing::arrange_legend() {
    constexpr std::size_t most_entries = 10;
    for (std::size_t i = 0; i < data_.curves.size(); ++i) {
        const PlotData::Curve& curve = data_.curves[i];
        const Entry entry{pen_of(i), name_of(curve)};
        const auto is_same = [&](const Entry& other) {
            return other.pen == entry.pen && other.name == entry.name;
        };
        if (!curve.name.isEmpty() && !curve.points.empty() && curve.name != strip_of(curve).name &&
            std::ranges::none_of(legend_, is_same))
            legend_.push_back(entry);
    }
    if (legend_.size() > most_entries)
        legend_ = {legend_[0], legend_[1], {QPen(Qt::transparent), "…"}, legend_.back()};
    double top = bounds_.top() + 0.2 * line();
    for (auto first = legend_.begin(); first != legend_.end(); top += line()) {
        double width = 0;
        auto end = first;
        for (; end != legend_.end(); ++end) {
            end->name = metrics_.elidedText(end->name, Qt::ElideMiddle, bounds_.width() - 2 * sample_length);
            const double own = sample_length + 4 + draw_label(nullptr, {}, end->name, font_) + 0.8 * line();
            if (end != first && width + own > bounds_.width()) break;
            end->place = {std::exchange(width, width + own), top};
        }
        for (; first != end; ++first) first->place.rx() += bounds_.center().x() - width / 2 + 0.4 * line();
    }
    return top - bounds_.top();
}

const ChartDrawing::Strip& ChartDrawing::strip_of(const PlotData::Curve& curve) const {
    return strips_[std::min(curve.strip, strips_.size() - 1)];
}

QPointF ChartDrawing::position_in(const Strip& strip, QPointF point) const {
    return {area_.left() + x_.share_of(point.x()) * area_.width(),
            strip.area.bottom() - strip.y.share_of(point.y()) * strip.area.height()};
}

QPointF ChartDrawing::point_at(QPointF position) const {
    const QRectF& first = strips_.front().area;
    return {x_.value_at((position.x() - first.left()) / first.width()),
            y().value_at((first.bottom() - position.y()) / first.height())};
}

QPen ChartDrawing::pen_of(std::size_t curve) const {
    const PlotData::Curve& own = data_.curves[curve];
    if (own.colour == PlotData::Curve::ink) return {inks_.text, 1.2, own.line};
    return {series_colour(own.colour < 0 ? curve : own.colour), 1.8, own.line, Qt::FlatCap, Qt::RoundJoin};
}

std::vector<Tick> ChartDrawing::y_ticks(const Strip& strip) const {
    const int parts = std::clamp(static_cast<int>(strip.area.height() / (1.7 * line())), 2, 10);
    std::vector<Tick> ticks = strip.y.ticks(parts);
    // Labels that are too close lose every second one.
    while (ticks.size() > 1 && (ticks[1].value - ticks[0].value) * strip.area.height() < 0.8 * line()) {
        for (auto tick = ticks.begin() + 1; tick < ticks.end(); tick = std::min(tick + 1, ticks.end()))
            tick = ticks.erase(tick);
    }
    return ticks;
}

void ChartDrawing::paint(QPainter& painter) const {
    // With nothing to draw, axes would only mislead.
    if (x_.ticks(3).empty() || area_.height() < 2) return;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(font_);
    paint_axes(painter);
    for (std::size_t i = 0; i < data_.curves.size(); ++i) paint_curve(painter, i);
    paint_marks(painter);
    for (const auto& [pen, name, place] : legend_) {
        const QLineF sample(place + QPointF(0, line() / 2), place + QPointF(sample_length, line() / 2));
        painter.setPen(pen.style() == Qt::NoPen ? QPen(pen.color(), 4, Qt::SolidLine, Qt::RoundCap) : pen);
        pen.style() == Qt::NoPen ? painter.drawPoint(sample.center()) : painter.drawLine(sample);
        painter.setPen(inks_.text);
        draw_label(&painter, place + QPointF(sample_length + 4, metrics_.ascent()), name, font_);
    }
    painter.restore();
}

void ChartDrawing::paint_axes(QPainter& painter) const {
    const auto rule = [&](QLineF place, int alpha) {
        painter.setPen(QPen(faded(inks_.text, alpha), 1));
        painter.drawLine(place);
    };
    const auto write = [&](QPointF baseline, const QString& text, double share_before) {
        painter.setPen(inks_.text);
        draw_label(&painter, baseline - QPointF(share_before * draw_label(nullptr, {}, text, font_), 0), text,
                   font_);
    };
    double free_from = bounds_.left();
    for (const Tick& tick : x_.ticks(std::clamp(static_cast<int>(area_.width() / (3.2 * line())), 3, 10))) {
        const double x = area_.left() + tick.value * area_.width();
        for (const Strip& strip : strips_) rule({x, strip.area.top(), x, strip.area.bottom()}, 28);
        rule({x, area_.bottom(), x, area_.bottom() + tick_length}, 170);
        const double half = metrics_.horizontalAdvance(tick.label) / 2;
        const double middle = std::min(x, bounds_.right() - half);
        if (middle - half < free_from) continue;
        write({middle, area_.bottom() + tick_length + 1 + metrics_.ascent()}, tick.label, 0.5);
        free_from = middle + half + 0.4 * line();
    }
    write({area_.center().x(), area_.bottom() + tick_length + 1.1 * line() + metrics_.ascent()},
          with_symbols(data_.x.name), 0.5);
    for (const Strip& strip : strips_) {
        for (const Tick& tick : y_ticks(strip)) {
            const double y = strip.area.bottom() - tick.value * strip.area.height();
            rule({area_.left(), y, area_.right(), y}, 28);
            rule({area_.left() - tick_length, y, area_.left(), y}, 170);
            write({area_.left() - tick_length - 3, y + metrics_.capHeight() / 2}, tick.label, 1);
        }
        rule({strip.area.topLeft(), strip.area.bottomLeft()}, 170);
        rule({strip.area.bottomLeft(), strip.area.bottomRight()}, 170);
        if (strips_.size() > 1)
            write(strip.area.topLeft() + QPointF(5, 0.8 * metrics_.ascent()), with_symbols(strip.name), 0);
    }
    if (strips_.size() > 1) return;
    const QString name =
        metrics_.elidedText(with_symbols(strips_.front().name), Qt::ElideRight, bounds_.height());
    const double half = metrics_.horizontalAdvance(name) / 2;
    painter.save();
    painter.translate(bounds_.left() + 0.15 * line() + metrics_.ascent(),
                      std::max(area_.center().y(), bounds_.top() + half));
    painter.rotate(-90);
    write({}, name, 0.5);
    painter.restore();
}

void ChartDrawing::paint_band(QPainter& painter, std::size_t number) const {
    const PlotData::Curve& curve = data_.curves[number];
    const Strip& strip = strip_of(curve);
    QPolygonF outline;
    for (std::size_t i = 0; i < curve.band.size(); ++i) {
        const QPointF half(0, curve.band[i]);
        const QPointF& point = curve.points[i];
        if (!x_.takes(point.x()) || !strip.y.takes(point.y() + half.y())) continue;
        outline.append(position_in(strip, point + half));
        // On a logarithmic axis, its lower edge may lie beyond any place.
        outline.prepend(strip.y.takes(point.y() - half.y())
                            ? position_in(strip, point - half)
                            : QPointF(outline.back().x(), strip.area.bottom()));
    }
    if (outline.empty()) return;
    QColor shade = pen_of(number).color();
    shade.setAlpha(60);
    painter.save();
    painter.setPen(Qt::NoPen);
    painter.setBrush(shade);
    painter.drawPolygon(outline.intersected(strip.area));
    painter.restore();
}

void ChartDrawing::paint_curve(QPainter& painter, std::size_t number) const {
    paint_band(painter, number);
    const PlotData::Curve& curve = data_.curves[number];
    const Strip& strip = strip_of(curve);
    const QRectF inside = strip.area.adjusted(-1, -1, 1, 1);
    const auto takes = [&](QPointF point) { return x_.takes(point.x()) && strip.y.takes(point.y()); };
    QPolygonF places;
    QList<QLineF> bars;
    for (std::size_t i = 0; i < curve.points.size(); ++i) {
        const QPointF& point = curve.points[i];
        if (!takes(point)) continue;
        places << position_in(strip, point);
        const QPointF error(0, i < curve.errors.size() ? curve.errors[i] : NAN);
        if (!takes(point - error) || !takes(point + error)) continue;
        const std::optional<QLineF> bar =
            clipped(QLineF(position_in(strip, point - error), position_in(strip, point + error)), inside);
        if (!bar || bar->length() < 3) continue;  // It lies within the line.
        const QPointF cap(2.5, 0);
        bars << *bar << QLineF(bar->p1() - cap, bar->p1() + cap) << QLineF(bar->p2() - cap, bar->p2() + cap);
    }
    const QPen pen = pen_of(number);
    if (curve.line == Qt::NoPen) {
        painter.setPen(QPen(pen.color(), 4, Qt::SolidLine, Qt::RoundCap));
        places.removeIf([&](QPointF place) { return !inside.contains(place); });
        painter.drawPoints(places);
    } else {
        painter.setPen(pen);
        for (const QPolygonF& piece : clipped(places, inside)) painter.drawPolyline(piece);
    }
    painter.setPen(QPen(inks_.text, 1));
    painter.drawLines(bars);
}

void ChartDrawing::paint_marks(QPainter& painter) const {
    const auto across = [&](double value) {
        return area_.left() + std::clamp(x_.share_of(value), 0.0, 1.0) * area_.width();
    };
    if (data_.span && x_.takes(data_.span->low)) {
        painter.setPen(QPen(QColor(127, 127, 127, 140), 1));
        painter.setBrush(QColor(127, 127, 127, 36));
        painter.drawRect(QRectF(QPointF(across(data_.span->low), area_.top()),
                                QPointF(across(data_.span->high), area_.bottom())));
    }
    if (data_.rule && x_.shows(data_.rule->x)) {
        const double x = across(data_.rule->x);
        const double width = metrics_.horizontalAdvance(data_.rule->label);
        painter.setPen(QPen(QColor(accent_colour), 1.2, Qt::DashLine));
        painter.drawLine(QLineF(x, area_.top(), x, area_.bottom()));
        const QRectF label(x - width - 5 > area_.left() ? x - width - 5 : x + 5, area_.bottom() - line() - 2,
                           width, line());
        painter.fillRect(label, faded(inks_.paper, 200));
        painter.drawText(label.topLeft() + QPointF(0, metrics_.ascent()), data_.rule->label);
    }
    const auto dot = [&](const PlotData::Mark& mark, double radius, const QColor& rim) {
        if (!x_.shows(mark.point.x()) || !y().shows(mark.point.y())) return;
        painter.setPen(QPen(rim, 1));
        painter.setBrush(QColor(accent_colour));
        painter.drawEllipse(position_of(mark.point), radius, radius);
    };
    for (const PlotData::Mark& mark : data_.marks) dot(mark, 3.5, inks_.paper);
    if (data_.handle) dot(*data_.handle, 6.5, inks_.text);
}

/// Of each curve's crossings, the one nearest to the position. Dots count where they are near.
std::vector<ChartDrawing::Crossing> ChartDrawing::crossings_at(QPointF position) const {
    const double x = point_at(position).x();
    std::vector<Crossing> found;
    for (std::size_t number = 0; number < data_.curves.size(); ++number) {
        const PlotData::Curve& curve = data_.curves[number];
        const Strip& strip = strip_of(curve);
        if (curve.colour == PlotData::Curve::ink && curve.name.isEmpty()) continue;
        std::optional<QPointF> nearest;
        const auto distance = [&](QPointF point) {
            return QLineF(position, position_in(strip, point)).length();
        };
        for (std::size_t i = 0; i < curve.points.size(); ++i) {
            const QPointF& a = curve.points[i > 0 ? i - 1 : 0];
            QPointF point = curve.points[i];
            if (!x_.takes(point.x()) || !strip.y.takes(point.y())) continue;
            if (curve.line != Qt::NoPen && x_.takes(a.x()) && strip.y.takes(a.y()) &&
                (a.x() - x) * (point.x() - x) <= 0) {
                const double share = Range{x_.place(a.x()), x_.place(point.x())}.fraction_at(x_.place(x));
                point = {x, strip.y.value_at(
                                std::lerp(strip.y.share_of(a.y()), strip.y.share_of(point.y()), share))};
            } else if (std::abs(position_in(strip, point).x() - position.x()) >
                       (curve.line == Qt::NoPen ? 4 : 0)) {
                continue;
            }
            if (!nearest || distance(point) < distance(*nearest)) nearest = point;
        }
        if (nearest) found.push_back({number, *nearest});
    }
    return found;
}

QStringList ChartDrawing::reading_at(QPointF position) const {
    constexpr qsizetype most_lines = 9;
    if (!area_.contains(position) || x_.ticks(3).empty()) return {};
    // Enough digits to tell two pixels apart.
    const auto equation = [](const QString& name, double value, const Scale& scale) {
        const double span = std::abs(scale.value_at(1) - scale.value_at(0));
        return name + (name.contains('=') ? ":  " : " = ") +
               number_text(value,
                           4 + static_cast<int>(std::clamp(std::log10(std::abs(value) / span), 0.0, 10.0)));
    };
    QStringList lines{equation(with_symbols(data_.x.name), point_at(position).x(), x_)};
    for (const auto& [number, point] : crossings_at(position)) {
        const PlotData::Curve& curve = data_.curves[number];
        const Strip& strip = strip_of(curve);
        QString name = curve.name.isEmpty() ? with_symbols(strip.name) : name_of(curve);
        if (strips_.size() > 1 && curve.name != strip.name) name += ": " + with_symbols(strip.name);
        if (lines.size() < most_lines) lines << equation(name, point.y(), strip.y);
    }
    // The latest of the marks that are near.
    QStringList notes;
    for (const PlotData::Mark& mark : data_.marks) {
        if (x_.takes(mark.point.x()) && std::abs(position_of(mark.point).x() - position.x()) < 5)
            notes << metrics_.elidedText(mark.note, Qt::ElideRight, bounds_.width() - line());
    }
    lines << notes.last(std::min<qsizetype>(notes.size(), 3));
    return lines;
}

void ChartDrawing::paint_crosshair(QPainter& painter, QPointF position) const {
    const QStringList lines = reading_at(position);
    if (lines.empty()) return;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(faded(inks_.text, 130), 1));
    painter.drawLine(QLineF(position.x(), area_.top(), position.x(), area_.bottom()));
    for (const auto& [number, point] : crossings_at(position)) {
        const QPointF place = position_in(strip_of(data_.curves[number]), point);
        painter.setPen(QPen(pen_of(number).color(), 7, Qt::SolidLine, Qt::RoundCap));
        if (area_.adjusted(-1, -1, 1, 1).contains(place)) painter.drawPoint(place);
    }
    double width = 0;
    for (const QString& each : lines) width = std::max(width, draw_label(nullptr, {}, each, font_));
    QRectF plate(position.x() + 10, position.y() + 10, width + 10,
                 static_cast<double>(lines.size()) * line() + 6);
    if (plate.right() > bounds_.right())
        plate.moveLeft(std::max(bounds_.left(), position.x() - 10 - plate.width()));
    if (plate.bottom() > bounds_.bottom())
        plate.moveTop(std::max(bounds_.top(), position.y() - 10 - plate.height()));
    painter.setPen(QPen(faded(inks_.text, 90), 1));
    painter.setBrush(faded(inks_.paper, 235));
    painter.drawRoundedRect(plate, 3, 3);
    painter.setPen(inks_.text);
    for (double top = plate.top() + 3; const QString& each : lines)
        draw_label(&painter, {plate.left() + 5, std::exchange(top, top + line()) + metrics_.ascent()}, each,
                   font_);
    painter.restore();
}

}  // namespace spinodal

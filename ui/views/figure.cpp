#include "ui/views/figure.hpp"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {
namespace {

constexpr int tick_length = 4;

int label_width(const QFontMetrics& font) {
    return font.horizontalAdvance("−0.0000");
}

std::vector<Tick> ticks_along(Range ends, int parts) {
    return linear_ticks({std::min(ends.low, ends.high), std::max(ends.low, ends.high)},
                        std::clamp(parts, 2, 8));
}

}  // namespace

Look Look::following(const Scenario& scenario) const {
    Look look = *this;
    look.colormap = scenario.colormap;
    look.contours = static_cast<int>(scenario.contours.value_or(0));
    look.streamlines = scenario.vector_style == "streamlines";
    return look;
}

Look Look::beside(Quantity other) const {
    Look look = *this;
    look.quantity = other;
    look.fixed_range.reset();
    return look;
}

Range Look::range(const Caption& caption) const {
    if (fixed_range && !is_composite(caption)) return *fixed_range;
    if (quantity != Quantity::power) return caption.panel(quantity).range;
    const double top = caption.peak > 0 ? std::log10(caption.peak) : 0;
    return {top - 6, top};
}

double side_length(Quantity quantity, const Caption& caption, int direction) {
    const int axis = caption.section.axes().at(direction);
    return quantity != Quantity::power ? caption.grid.length.at(axis) : 2 * caption.grid.nyquist(axis);
}

double coordinate(Quantity quantity, const Caption& caption, int direction, double fraction) {
    const Grid& grid = caption.grid;
    const int axis = caption.section.axes().at(direction);
    const auto points = static_cast<double>(grid.size.at(axis));
    const double point = fraction * points - 0.5;
    return quantity != Quantity::power ? grid.coordinate(axis, 0) + point * grid.spacing(axis)
                                       : (point - std::floor(points / 2)) * 2 * grid.nyquist(axis) / points;
}

QString coordinate_name(Quantity quantity, const Caption& caption, int direction) {
    const QChar axis = QString("xyz").at(caption.section.axes().at(direction));
    return quantity != Quantity::power ? QString(axis) : QString("k") + axis;
}

QString value_name(Quantity quantity, const Caption& caption) {
    if (quantity == Quantity::power) return "log₁₀ S";
    if (caption.fields.empty()) return {};
    const Subject subject = caption.panel(quantity).subject;
    if (subject.kind == Subject::Kind::output) return qt(subject.output);
    const QString field = qt(caption.fields[subject.field]);
    return subject.kind == Subject::Kind::potential ? "μ " + field : field;
}

QString time_title(const Caption& caption) {
    return QString("t = %1").arg(caption.sample.time) + after_number(caption.units.time);
}

int best_columns(int count, QSizeF shape, QSizeF room) {
    const auto scale = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        return std::min(room.width() / (columns * shape.width()), room.height() / (rows * shape.height()));
    };
    int best = 1;
    for (int columns = 2; columns <= count; ++columns) {
        if (scale(columns) >= scale(best)) best = columns;
    }
    return best;
}

Figure::Figure(const Caption& caption, const Look& look, const Viewport& viewport)
    : palette_(palette(look.colormap)), profile_(caption.grid.axes == 1) {
    const auto axis = [&](int direction) {
        const double start = viewport.start.at(direction);
        const std::string& unit = caption.units.length;
        return Axis{with_unit(coordinate_name(look.quantity, caption, direction),
                              look.quantity == Quantity::power ? inverse_of(unit) : unit),
                    {coordinate(look.quantity, caption, direction, start),
                     coordinate(look.quantity, caption, direction, start + viewport.extent.at(direction))}};
    };
    const Range range = look.range(caption);
    const double spare = profile_ ? 0.05 * range.width() : 0;
    values_ = {value_name(look.quantity, caption), {range.high + spare, range.low - spare}};
    if (look.is_composite(caption))
        legend_.assign(caption.fields.begin(),
                       caption.fields.begin() + static_cast<std::ptrdiff_t>(caption.inked));
    across_ = axis(0);
    down_ = profile_ ? values_ : axis(1);
}

QMargins Figure::margins(const QFontMetrics& font) {
    const int line = font.height();
    return {label_width(font), line * 3 / 2, 2 * line + label_width(font), line * 5 / 2};
}

void Figure::paint_axes(QPainter& painter, const QRect& picture) const {
    const int line = painter.fontMetrics().height();
    const int below = picture.bottom() + 1;
    painter.drawRect(picture.adjusted(-1, -1, 0, 0));
    for (const Tick& tick : ticks_along(across_.ends, picture.width() / label_width(painter.fontMetrics()))) {
        const int x = picture.left() + qRound(across_.ends.fraction_at(tick.value) * (picture.width() - 1));
        painter.drawLine(x, below, x, below + tick_length);
        painter.drawText(QRect(x, below + tick_length + 1, 0, line), Qt::AlignCenter | Qt::TextDontClip,
                         tick.label);
    }
    painter.drawText(QRect(picture.left(), below + tick_length + line, picture.width(), line),
                     Qt::AlignCenter | Qt::TextDontClip, across_.name);
    paint_upright(painter, down_, picture, -1);
}

void Figure::paint_colour_bar(QPainter& painter, const QRect& picture) const {
    if (profile_) return;
    const int line = painter.fontMetrics().height();
    const QRect bar(picture.right() + line * 3 / 4, picture.top(), line * 3 / 4, picture.height());
    // Many fields share the height, and only some are named.
    const double pitch =
        std::min(1.5 * line, static_cast<double>(bar.height()) /
                                 static_cast<double>(std::max<std::size_t>(legend_.size(), 1)));
    const auto stride = static_cast<std::size_t>(std::ceil(line / std::max(pitch, 0.1)));
    for (std::size_t i = 0; i < legend_.size(); ++i) {
        const QRectF swatch(bar.left(), bar.top() + static_cast<double>(i) * pitch, bar.width(),
                            std::min<double>(line, pitch));
        painter.fillRect(swatch, QColor(field_colour(i)));
        if (i % stride == 0)
            painter.drawText(swatch.translated(swatch.width() + 5, 0), Qt::AlignVCenter | Qt::TextDontClip,
                             qt(legend_[i]));
    }
    if (!legend_.empty()) return;
    const QImage colours(reinterpret_cast<const uchar*>(palette_.data()), 1,
                         static_cast<int>(palette_.size()), QImage::Format_RGB32);
    painter.drawImage(bar, colours.transformed(QTransform::fromScale(1, -1)));
    painter.drawRect(bar.adjusted(-1, -1, 0, 0));
    paint_upright(painter, values_, bar, 1);
}

void Figure::paint_upright(QPainter& painter, const Axis& axis, const QRect& along, int outwards) {
    const int line = painter.fontMetrics().height();
    const int edge = outwards > 0 ? along.right() + 1 : along.left() - 1;
    const int flags = (outwards > 0 ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter | Qt::TextDontClip;
    const int labels = edge + outwards * (tick_length + 3);
    for (const Tick& tick : ticks_along(axis.ends, along.height() * 2 / (3 * line))) {
        const int y = along.top() + qRound(axis.ends.fraction_at(tick.value) * (along.height() - 1));
        painter.drawLine(edge, y, edge + outwards * tick_length, y);
        painter.drawText(QRect(labels, y, 0, 1), flags, tick.label);
    }
    // A long name above the colour bar ends where its labels do.
    const int beyond = labels + label_width(painter.fontMetrics());
    const int start =
        outwards > 0 ? std::min(along.left(), beyond - painter.fontMetrics().horizontalAdvance(axis.name))
                     : std::max(2, labels - painter.fontMetrics().horizontalAdvance(axis.name));
    painter.drawText(QRect(start, along.top() - line * 3 / 2, 0, line), Qt::AlignVCenter | Qt::TextDontClip,
                     axis.name);
}

}  // namespace spinodal

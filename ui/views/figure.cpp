#include "ui/views/figure.hpp"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/widgets/labels.hpp"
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

Look Look::of(const Scenario& scenario, const Caption& caption, Quantity quantity) {
    Look look{.quantity = quantity,
              .colormap = scenario.colormap,
              .contours = static_cast<int>(scenario.contours.value_or(0)),
              .streamlines = scenario.vector_style == "streamlines"};
    if (quantity == Quantity::power) look = {.quantity = quantity, .colormap = "magma", .smooth = false};
    if (quantity == Quantity::difference) look = {.quantity = quantity, .colormap = "blue-red"};
    const auto own = std::ranges::find(scenario.looks, caption.name_of(quantity), &Drawing::show);
    return own == scenario.looks.end() ? look : look.with(*own);
}

Look Look::with(const Drawing& drawing) const {
    Look look = *this;
    if (!drawing.colormap.empty()) look.colormap = drawing.colormap;
    if (!drawing.range.empty()) look.fixed_range = {drawing.range[0], drawing.range[1]};
    look.smooth &= !drawing.blocky;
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
    return quantity != Quantity::power ? caption.grid.length.at(axis) : 2 * caption.box.nyquist(axis);
}

double coordinate(Quantity quantity, const Caption& caption, int direction, double fraction) {
    const Grid& grid = caption.grid_for(quantity);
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
    const QString name = with_symbols(
        qt(subject.kind == Subject::Kind::output ? subject.output : caption.fields[subject.field]));
    return (quantity == Quantity::difference ? "Δ" : "") +
           (subject.kind == Subject::Kind::potential ? "μ " + name : name);
}

QString time_title(const Caption& caption) {
    return "t = " + number_text(caption.sample.time) + after_number(caption.units.time);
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
    is_composite_ = look.is_composite(caption);
    if (is_composite_ && !caption.inks_grains)
        legend_.assign(caption.fields.begin(),
                       caption.fields.begin() + static_cast<std::ptrdiff_t>(caption.inked));
    across_ = axis(0);
    down_ = profile_ ? values_ : axis(1);
}

QMargins Figure::margins(const QFontMetrics& font) {
    const int line = font.height();
    return {label_width(font), line * 3 / 2, 2 * line + label_width(font), line * 5 / 2};
}

int Figure::widest_label(const Axis& axis, const QFontMetrics& font) {
    int widest = 0;
    for (const Tick& tick : ticks_along(axis.ends, 8))
        widest = std::max(widest, font.horizontalAdvance(tick.label));
    return widest + tick_length + 4;
}

QMargins Figure::tight_margins(const QFontMetrics& font) const {
    QMargins room = margins(font);
    room.setLeft(widest_label(down_, font) + 2);
    room.setRight(profile_ ? font.height() : font.height() * 3 / 2 + widest_label(values_, font) + 2);
    for (const std::string& name : legend_)
        room.setRight(std::max(room.right(), 2 * font.height() + font.horizontalAdvance(qt(name))));
    return room;
}

void Figure::paint_axes(QPainter& painter, const QRect& picture) const {
    const int line = painter.fontMetrics().height();
    const int below = picture.bottom() + 1;
    painter.drawRect(picture.adjusted(-1, -1, 0, 0));
    for (const Tick& tick :
         ticks_along(across_.ends, picture.width() / (widest_label(across_, painter.fontMetrics()) + line))) {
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
    if (is_composite_) return paint_legend(painter, bar);
    const QImage colours(reinterpret_cast<const uchar*>(palette_.data()), 1,
                         static_cast<int>(palette_.size()), QImage::Format_RGB32);
    painter.drawImage(bar, colours.transformed(QTransform::fromScale(1, -1)));
    painter.drawRect(bar.adjusted(-1, -1, 0, 0));
    paint_upright(painter, values_, bar, 1);
}

/// Many fields are a strip of their colours, with a name at each end.
void Figure::paint_legend(QPainter& painter, const QRect& bar) const {
    constexpr std::size_t most_named = 8;
    const double line = painter.fontMetrics().height();
    const double count = std::max(1.0, static_cast<double>(legend_.size()));
    const bool is_strip = legend_.size() > most_named;
    const double pitch = std::min<double>(is_strip ? 5 * line : 1.5 * line * count, bar.height()) / count;
    for (std::size_t i = 0; i < legend_.size(); ++i) {
        const QRectF swatch(bar.left(), bar.top() + static_cast<double>(i) * pitch, bar.width(),
                            std::min(line, pitch));
        painter.fillRect(swatch, QColor(field_colour(i)));
        if (!is_strip || i == 0 || i + 1 == legend_.size())
            painter.drawText(swatch.translated(swatch.width() + 5, 0), Qt::AlignVCenter | Qt::TextDontClip,
                             with_symbols(qt(legend_[i])));
    }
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
    const int beyond = edge + widest_label(axis, painter.fontMetrics());
    const int start =
        outwards > 0 ? std::min(along.left(), beyond - painter.fontMetrics().horizontalAdvance(axis.name))
                     : std::max(edge - widest_label(axis, painter.fontMetrics()),
                                labels - painter.fontMetrics().horizontalAdvance(axis.name));
    painter.drawText(QRect(start, along.top() - line * 3 / 2, 0, line), Qt::AlignVCenter | Qt::TextDontClip,
                     axis.name);
}

}  // namespace spinodal

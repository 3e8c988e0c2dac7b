#include <QPainter>
#include <cmath>

#include "ui/views/overlays.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {
namespace {

/// The area under a row of values, as the views' shader draws it.
QImage draw_profile(const Picture& row, const Palette& palette, Range range, QSize size, bool wall) {
    Picture columns{size.width(), 1, {}, row.is_composite};
    for (int x = 0; x < size.width(); ++x) {
        const double place = (x + 0.5) / size.width() * row.width - 0.5 + row.width;
        const auto left = static_cast<std::size_t>(place);
        const double share = row.is_composite ? 0 : place - std::floor(place);
        const std::size_t first = wall ? std::max<std::size_t>(left, row.width) : left;
        const std::size_t second = wall ? std::min<std::size_t>(left + 1, 2 * row.width - 1) : left + 1;
        columns.values.push_back(
            std::lerp(row.values[first % row.width], row.values[second % row.width], share));
    }
    const QImage colours = qt_image(colour(columns, palette, range));
    QImage image(size, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    for (int x = 0; x < size.width(); ++x) {
        if (std::isnan(columns.values[x])) continue;
        const double level =
            row.is_composite ? 1.05 : std::clamp(range.fraction_at(columns.values[x]), -1.0, 2.0);
        painter.fillRect(x, qRound((1.05 - level) / 1.1 * size.height()), 1, 2 * size.height(),
                         colours.pixelColor(x, 0));
    }
    return image;
}

/// In the lower left corner, and about a fifth of the width.
void paint_scale_bar(QPainter& painter, const QRect& area, const Caption& caption) {
    const double side = side_length(Quantity::field, caption, 0);
    const double length = tick_step({0, side}, 8);
    const QString label = QString::number(length) + after_number(caption.units.length);
    const int line = painter.fontMetrics().height();
    if (area.height() < 3 * line) return;
    QRectF bar(0, area.bottom() - line, length / side * area.width(), 5);
    const double width = std::max<double>(bar.width(), painter.fontMetrics().horizontalAdvance(label)) + 16;
    const QRectF plate(area.left() + 10, bar.top() - line - 4, width, line + 15);
    bar.moveLeft(plate.center().x() - bar.width() / 2);
    painter.fillRect(plate, QColor(255, 255, 255, 225));
    painter.fillRect(bar, Qt::black);
    painter.drawText(plate.adjusted(0, 2, 0, 0), Qt::AlignHCenter | Qt::AlignTop, label);
}

QString title_of(const Caption& caption, const Look& look) {
    const Section& section = caption.section;
    const QChar normal = QString("xyz").at(section.normal);
    if (caption.grid.axes < 3) return time_title(caption);
    if (look.quantity == Quantity::power) return time_title(caption) + QString(",  k%1 = 0").arg(normal);
    return time_title(caption) +
           QString(",  %1 = %2").arg(normal).arg(caption.grid.coordinate(section.normal, section.depth)) +
           after_number(caption.units.length);
}

/// The painter is in the units of the layout.
void paint_panel(QPainter& painter, const QRect& area, const Caption& caption, const Picture& picture,
                 const Look& look, const FigureStyle& style) {
    const bool profile = caption.grid.axes == 1;
    const QRect pixels = painter.transform().mapRect(area);
    const Palette colours = palette(look.colormap);
    const Range range = look.range(caption);
    const bool blend = look.smooth || picture.width > pixels.width();
    painter.setWorldMatrixEnabled(false);
    painter.drawImage(pixels, profile
                                  ? draw_profile(picture, colours, range, pixels.size(),
                                                 look.quantity != Quantity::power && caption.grid.wall[0])
                                  : qt_image(colour(picture, colours, range))
                                        .scaled(pixels.size(), Qt::IgnoreAspectRatio,
                                                blend ? Qt::SmoothTransformation : Qt::FastTransformation));
    painter.setWorldMatrixEnabled(true);
    if (!profile) paint_contours(painter, area, picture, look, range);
    if (look.quantity == Quantity::field) {
        paint_vectors(painter, vector_paths(caption, {}, area, look.streamlines));
        if (style.scale_bar) paint_scale_bar(painter, area, caption);
    }
    if (!style.axes) return;
    const Figure figure(caption, look, {});
    figure.paint_axes(painter, area);
    figure.paint_colour_bar(painter, area);
    const int line = painter.fontMetrics().height();
    painter.drawText(QRect(area.left(), area.top() - 2 * line, area.width(), 2 * line),
                     Qt::AlignCenter | Qt::TextDontClip, title_of(caption, look));
}

}  // namespace

QFont print_font() {
    QFont font;
    font.setPixelSize(16);
    return font;
}

QImage print_sheet(QSize layout, const FigureStyle& style) {
    const double density = static_cast<double>(style.width) / layout.width();
    if (layout.height() * density > 3 * Image::most_width)
        throw InputError("At this width the picture would be too tall. Choose a smaller one.");
    QImage image((layout * density).expandedTo({1, 1}), QImage::Format_RGB32);
    if (image.isNull()) throw std::bad_alloc();
    image.fill(Qt::white);
    return image;
}

QImage render_figure(const Capture& capture, const Look& look, const FigureStyle& style) {
    const Caption& caption = capture.caption;
    const bool profile = caption.grid.axes == 1;
    const int count = 1 + static_cast<int>(capture.beside.size());
    const double longest_side = count == 1 ? 640 : 440;  // In the units of the layout.
    QSizeF shape(side_length(look.quantity, caption, 0), side_length(look.quantity, caption, 1));
    if (profile) shape = {2, 1};
    const QSize size =
        shape.scaled(longest_side, longest_side, Qt::KeepAspectRatio).toSize().expandedTo({2, 2});
    const QMargins margins =
        style.axes ? Figure::margins(QFontMetrics(print_font())) + QMargins(20, 12, profile ? -60 : 12, 10)
                   : QMargins();
    const QSize cell = size.grownBy(margins);
    const int columns = best_columns(count, cell, {16, 10});
    const QSize layout(columns * cell.width(), (count + columns - 1) / columns * cell.height());
    QImage image = print_sheet(layout, style);
    QPainter painter(&image);
    const double density = static_cast<double>(style.width) / layout.width();
    painter.scale(density, density);
    painter.setFont(print_font());
    for (int i = 0; i < count; ++i) {
        const QRect area(
            {i % columns * cell.width() + margins.left(), i / columns * cell.height() + margins.top()}, size);
        paint_panel(painter, area, caption, i == 0 ? capture.picture : capture.beside[i - 1],
                    i == 0 ? look : look.beside(panels.at(i)), style);
    }
    painter.end();
    return image;
}

}  // namespace spinodal

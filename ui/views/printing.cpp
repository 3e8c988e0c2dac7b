#include "ui/views/printing.hpp"

#include <QPainter>
#include <cmath>

#include "ui/views/offscreen.hpp"
#include "ui/views/overlays.hpp"
#include "ui/views/volume_scene.hpp"
#include "ui/widgets/images.hpp"
#include "ui/widgets/labels.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/ticks.hpp"

namespace spinodal {
namespace {

/// The area under a row of values, as the views' shader draws it.
QImage draw_profile(const Picture& row, const Palette& palette, Range range, const Viewport& viewport,
                    QSize size, bool wall) {
    Picture columns{size.width(), 1, {}, row.is_composite};
    for (int x = 0; x < size.width(); ++x) {
        const double along = viewport.start[0] + (x + 0.5) / size.width() * viewport.extent[0];
        const double place = (along - std::floor(along)) * row.width - 0.5 + row.width;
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
void paint_scale_bar(QPainter& painter, const QRect& area, const Caption& caption, Quantity quantity,
                     const Viewport& viewport) {
    const double side = viewport.extent[0] * side_length(quantity, caption, 0);
    const double length = tick_step({0, side}, 8);
    const std::string& unit = caption.units.length;
    const QString label = quantity == Quantity::power
                              ? "k = " + number_text(length) + after_number(unit.empty() ? "" : "/ " + unit)
                              : number_text(length) + after_number(unit);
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
           QString(",  %1 = %2")
               .arg(normal)
               .arg(number_text(caption.box.coordinate(section.normal, section.depth))) +
           after_number(caption.units.length);
}

QImage draw_section(const Picture& picture, const Palette& colours, Range range, const Viewport& viewport,
                    QSize size, bool smooth) {
    QImage whole = qt_image(colour(picture, colours, range));
    const QSizeF enlarged(size.width() / viewport.extent[0], size.height() / viewport.extent[1]);
    const bool shrinks = picture.width > enlarged.width();
    const bool is_all = viewport.start == Viewport().start && viewport.extent == Viewport().extent;
    if (is_all || shrinks)
        whole = whole.scaled(enlarged.toSize().expandedTo({1, 1}), Qt::IgnoreAspectRatio,
                             smooth || shrinks ? Qt::SmoothTransformation : Qt::FastTransformation);
    if (is_all) return whole;
    QImage part(size, QImage::Format_RGB32);
    part.fill(Qt::white);
    QPainter painter(&part);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, smooth);
    for (const QPointF& corner : corners_of_copies(viewport, part.rect()))
        painter.drawImage(QRectF(corner, enlarged), whole);
    painter.end();
    return part;
}

/// With a pixel for each of the device's.
void paint_exactly(QPainter& painter, const QRect& area, const std::function<QImage(QSize)>& draw) {
    const QRect pixels = painter.transform().mapRect(area);
    painter.setWorldMatrixEnabled(false);
    painter.drawImage(pixels, draw(pixels.size().expandedTo({1, 1})));
    painter.setWorldMatrixEnabled(true);
}

void paint_section(QPainter& painter, const QRect& area, const Capture& capture, const Look& look,
                   const Viewport& viewport) {
    const Caption& caption = capture.caption;
    const auto beside = std::ranges::find(panels, look.quantity) - panels.begin();
    const Picture& picture =
        look.quantity < Quantity::first_beside ? capture.picture : capture.beside.at(beside - 1);
    const bool profile = caption.grid.axes == 1;
    const Palette colours = palette(look.colormap);
    const Range range = look.range(caption);
    paint_exactly(painter, area, [&](QSize size) {
        return profile ? draw_profile(picture, colours, range, viewport, size,
                                      look.quantity != Quantity::power && caption.grid.wall[0])
                       : draw_section(picture, colours, range, viewport, size, look.smooth);
    });
    if (!profile) paint_contours(painter, area, viewport, picture, look, range);
    if (look.quantity == Quantity::field) paint_vectors(painter, caption, viewport, area, look.streamlines);
}

void paint_volume(QPainter& painter, const QRect& area, const Capture& capture, const Look& look,
                  const VolumeScene& scene, bool has_labels) {
    Shading shading =
        scene.shading(capture.caption.grid, look.range(capture.caption), area.size(), Qt::black);
    shading.add_colours(look, capture.caption, Qt::white);
    paint_exactly(painter, area, [&](QSize size) {
        return draw_offscreen({capture, shading, palette(look.colormap), size});
    });
    for (const VolumeScene::Label& label :
         scene.labels(capture.caption, area.size(), painter.fontMetrics())) {
        if (has_labels) painter.drawText(label.place.translated(area.topLeft()), Qt::AlignCenter, label.text);
    }
}

}  // namespace

QFont print_font() {
    QFont font;
    font.setPixelSize(16);
    font.setHintingPreference(QFont::PreferNoHinting);
    return font;
}

Shot shot_for(const Drawing& drawing, const Scenario& scenario) {
    const int normal = drawing.plane.empty() ? 2 : drawing.plane[0] - 'x';
    const double share = drawing.through.empty() ? 0.5 : drawing.through[normal];
    const Section section{normal,
                          static_cast<int>(share * static_cast<double>(grid_of(scenario).size.at(normal)))};
    if (drawing.show == "spectrum") return {Quantity::power, section};
    if (drawing.show == "difference") return {Quantity::difference, section};
    const std::string& name = drawing.show;
    const bool is_bracketed = name.starts_with('(') && panel_name(name.substr(1, name.size() - 2)) == name;
    return {scenario.is_shown_solid() ? Quantity::volume : Quantity::field, section,
            is_bracketed ? name.substr(1, name.size() - 2) : name};
}

Viewport viewport_of(const Drawing& drawing, const Caption& caption, Quantity quantity) {
    constexpr double most_copies = 16;
    constexpr double most_zoom = 4096;
    Viewport viewport;
    for (int side = 0; side < std::min(2, caption.grid.axes); ++side) {
        const std::vector<double>& ends = side == 0 ? drawing.x : drawing.y;
        if (ends.empty()) continue;
        const Range whole{coordinate(quantity, caption, side, 0), coordinate(quantity, caption, side, 1)};
        const double beyond =
            quantity == Quantity::power || caption.grid.wall.at(caption.section.axes().at(side))
                ? 0
                : most_copies / 2;
        const double start = std::clamp(whole.fraction_at(ends[0]), -beyond, 1 + beyond - 1 / most_zoom);
        viewport.start.at(side) = start;
        viewport.extent.at(side) =
            std::max(std::min(whole.fraction_at(ends[1]), 1 + beyond) - start, 1 / most_zoom);
    }
    return viewport;
}

QSizeF shape_of(const Drawing& drawing, const Caption& caption, Quantity quantity) {
    if (quantity == Quantity::volume) return {680, 600};
    if (caption.grid.axes == 1) return {2, 1};
    const Viewport viewport = viewport_of(drawing, caption, quantity);
    return {viewport.extent[0] * side_length(quantity, caption, 0),
            viewport.extent[1] * side_length(quantity, caption, 1)};
}

void paint_picture(QPainter& painter, const QRect& area, const Capture& capture, const Look& look,
                   const Scenario& scenario, const Drawing& drawing, const Trimmings& trimmings) {
    const Caption& caption = capture.caption;
    const bool is_solid = look.quantity == Quantity::volume;
    const VolumeScene scene = VolumeScene().following(scenario).with(drawing);
    const Viewport viewport = viewport_of(drawing, caption, look.quantity);
    is_solid ? paint_volume(painter, area, capture, look, scene, trimmings.axes)
             : paint_section(painter, area, capture, look, viewport);
    if (trimmings.scale_bar &&
        (look.quantity == Quantity::field || (look.quantity == Quantity::power && !trimmings.axes)))
        paint_scale_bar(painter, area, caption, look.quantity, viewport);
    const Figure figure(caption, look, viewport);
    if (trimmings.axes && !is_solid) figure.paint_axes(painter, area);
    if (trimmings.colour_bar) figure.paint_colour_bar(painter, area);
    if (!trimmings.has_title) return;
    const int line = painter.fontMetrics().height();
    const QString title = !trimmings.label.isEmpty() ? painter.fontMetrics().elidedText(
                                                           trimmings.label, Qt::ElideRight, area.width())
                          : is_solid ? scene.title(caption, look)
                                     : title_of(caption, look);
    painter.drawText(QRect(area.left(), area.top() - line * 3 / 2, area.width(), line),
                     Qt::AlignCenter | Qt::TextDontClip, title);
}

QImage render_capture(const Capture& capture, const Scenario& scenario, const Drawing& drawing,
                      const FigureStyle& style) {
    const Caption& caption = capture.caption;
    const Quantity quantity = shot_for(drawing, scenario).quantity;
    const int count = 1 + static_cast<int>(capture.beside.size());
    const double longest_side = quantity == Quantity::volume ? 680 : count == 1 ? 640 : 440;
    const QSize size = shape_of(drawing, caption, quantity)
                           .scaled(longest_side, longest_side, Qt::KeepAspectRatio)
                           .toSize()
                           .expandedTo({2, 2});
    QMargins margins =
        Figure::margins(QFontMetrics(print_font())) + QMargins(20, 12, caption.grid.axes == 1 ? -60 : 12, 10);
    if (quantity == Quantity::volume) margins = {8, margins.top(), margins.right(), margins.top() / 2};
    if (!style.axes) margins = {};
    const QSize cell = size.grownBy(margins);
    const int columns = best_columns(count, cell, {16, 10});
    const QSize layout(columns * cell.width(), (count + columns - 1) / columns * cell.height());
    const double density = static_cast<double>(style.width) / layout.width();
    if (layout.height() * density > 3 * Image::most_width)
        throw InputError("At this width the picture would be too tall. Choose a smaller one.");
    QImage image((layout * density).expandedTo({1, 1}), QImage::Format_RGB32);
    if (image.isNull()) throw std::bad_alloc();
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.scale(density, density);
    painter.setFont(print_font());
    for (int i = 0; i < count; ++i) {
        const QRect area(
            {i % columns * cell.width() + margins.left(), i / columns * cell.height() + margins.top()}, size);
        const Look look = i == 0 ? Look::of(scenario, caption, quantity).with(drawing)
                                 : Look::of(scenario, caption, panels.at(i)).with({.blocky = drawing.blocky});
        paint_picture(painter, area, capture, look, scenario, drawing,
                      {style.axes, style.axes, style.scale_bar, style.axes});
    }
    painter.end();
    return image;
}

}  // namespace spinodal

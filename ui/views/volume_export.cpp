// A figure of the 3D view, with its labels and its colour bar.

#include <QPainter>

#include "ui/views/offscreen.hpp"
#include "ui/views/volume_scene.hpp"

namespace spinodal {

QImage render_volume(const Capture& capture, Look look, const VolumeScene& scene, const FigureStyle& style) {
    const Caption& caption = capture.caption;
    look.quantity = Quantity::volume;
    const QFontMetrics font(print_font());
    const QMargins margins =
        style.axes ? QMargins(8, 2 * font.height(), Figure::margins(font).right() + 12, font.height())
                   : QMargins();
    const QRect area({margins.left(), margins.top()}, QSize(680, 600));
    const QSize layout = area.size().grownBy(margins);
    QImage image = print_sheet(layout, style);
    const double density = static_cast<double>(style.width) / layout.width();
    const QRect pixels = QTransform::fromScale(density, density).mapRect(area);
    Shading shading = scene.shading(caption.grid, look.range(caption), area.size(), Qt::black);
    shading.add_colours(look, caption, Qt::white);
    const QImage picture = draw_offscreen({capture, shading, palette(look.colormap), pixels.size()});
    QPainter painter(&image);
    painter.drawImage(pixels, picture);
    if (style.axes) {
        painter.scale(density, density);
        painter.setFont(print_font());
        for (const VolumeScene::Label& label : scene.labels(caption, area.size(), font))
            painter.drawText(label.place.translated(area.topLeft()), Qt::AlignCenter, label.text);
        painter.drawText(QRect(area.left(), 0, area.width(), area.top()), Qt::AlignCenter,
                         scene.title(caption, look));
        Figure(caption, look, {}).paint_colour_bar(painter, area);
    }
    painter.end();
    return image;
}

}  // namespace spinodal

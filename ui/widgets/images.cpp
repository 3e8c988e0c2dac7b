#include "ui/widgets/images.hpp"

#include <QPainter>
#include <algorithm>

namespace spinodal {

QImage qt_image(const Image& image) {
    const bool is_opaque = std::ranges::all_of(image.pixels, [](Rgb pixel) { return qAlpha(pixel) == 255; });
    QImage copy(image.width, image.height, is_opaque ? QImage::Format_RGB32 : QImage::Format_ARGB32);
    if (copy.isNull()) throw std::bad_alloc();
    std::ranges::copy(image.pixels, reinterpret_cast<Rgb*>(copy.bits()));
    return copy;
}

Image plain_image(const QImage& image) {
    const QImage converted = image.convertToFormat(QImage::Format_ARGB32);
    if (converted.isNull()) throw std::bad_alloc();
    const auto* first = reinterpret_cast<const Rgb*>(converted.constBits());
    return {image.width(), image.height(), {first, first + converted.sizeInBytes() / sizeof(Rgb)}};
}

QImage fitted_on_white(const QImage& image, QSize size) {
    const QImage fitted = image.scaled(size, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    QImage whole(size, QImage::Format_RGB32);
    whole.fill(Qt::white);
    QPainter(&whole).drawImage((size.width() - fitted.width()) / 2, (size.height() - fitted.height()) / 2,
                               fitted);
    return whole;
}

}  // namespace spinodal

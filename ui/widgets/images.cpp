#include "ui/widgets/images.hpp"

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

}  // namespace spinodal

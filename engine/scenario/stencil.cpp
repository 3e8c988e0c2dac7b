#include "engine/scenario/stencil.hpp"

#include <fmt/core.h>

#include <QImageReader>
#include <algorithm>
#include <span>

#include "engine/scenario/scenario.hpp"

namespace spinodal {

std::vector<bool> read_stencil(const std::string& path, std::size_t width, std::size_t height) {
    QImageReader reader(QString::fromStdString(path));
    reader.setAutoTransform(true);
    const bool is_stack = reader.imageCount() > 1;
    const QImage image = reader.read().convertToFormat(QImage::Format_RGBA64_Premultiplied);
    if (image.isNull() || is_stack) {
        throw KeyError("grid.mask",
                       fmt::format("cannot read {}: {}. Give one picture, as PNG, TIFF, JPEG or BMP", path,
                                   is_stack ? "a stack of pictures is not supported"
                                            : reader.errorString().toStdString()));
    }
    const std::size_t columns = image.width();
    const std::size_t rows = image.height();
    const std::span pixels(reinterpret_cast<const QRgba64*>(image.constBits()), columns * rows);
    const auto grey = [](QRgba64 pixel) { return qGray(pixel.red(), pixel.green(), pixel.blue()); };
    const bool is_cut_out =
        std::ranges::none_of(pixels, grey) && std::ranges::any_of(pixels, &QRgba64::isTransparent);
    const auto lightness = [&](std::size_t x, std::size_t y) {
        const QRgba64 pixel = pixels[y * columns + x];
        return is_cut_out ? pixel.alpha() : grey(pixel);
    };
    int darkest = lightness(0, 0);
    int lightest = darkest;
    for (std::size_t i = 0; i < columns * rows; ++i)
        std::tie(darkest, lightest) = std::minmax({darkest, lightest, lightness(i % columns, i / columns)});
    const int threshold = darkest < lightest ? (darkest + lightest) / 2 : 0;

    std::vector<bool> inside;
    inside.reserve(width * height);
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x)
            inside.push_back(lightness((2 * x + 1) * columns / (2 * width),
                                       (2 * y + 1) * rows / (2 * height)) > threshold);
    }
    return inside;
}

}  // namespace spinodal

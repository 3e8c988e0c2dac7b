#include "engine/raster/raster.hpp"

#include <fmt/core.h>

#include <QBuffer>
#include <QImageReader>
#include <algorithm>
#include <cmath>
#include <span>

#include "engine/raster/decoders.hpp"

namespace spinodal {
namespace {

bool is_tiff(std::string_view bytes) {
    return bytes.starts_with("II") || bytes.starts_with("MM");
}

void append_grey(std::vector<double>& values, const QImage& page) {
    const QImage image = page.convertToFormat(QImage::Format_RGBA64_Premultiplied);
    if (image.isNull()) throw std::bad_alloc();
    const std::span pixels(reinterpret_cast<const QRgba64*>(image.constBits()),
                           static_cast<std::size_t>(image.width()) * image.height());
    // The luma of ITU-R BT.601, in whole numbers so that a grey pixel keeps its value.
    const auto luma = [](QRgba64 pixel) {
        return 299 * pixel.red() + 587 * pixel.green() + 114 * pixel.blue();
    };
    const bool is_cut_out =
        std::ranges::none_of(pixels, luma) && std::ranges::any_of(pixels, &QRgba64::isTransparent);
    for (const QRgba64 pixel : pixels)
        values.push_back(is_cut_out ? pixel.alpha() / 65535.0 : luma(pixel) / 65535e3);
}

Raster decode_picture(std::string_view bytes) {
    QByteArray data = QByteArray::fromRawData(bytes.data(), std::ssize(bytes));
    QBuffer buffer(&data);
    QImageReader::setAllocationLimit(0);  // The size is checked here.
    QImageReader reader(&buffer);
    reader.setAutoTransform(true);
    const auto failure = [&] {
        return InputError(reader.errorString().toStdString() + ". Give a PNG, TIFF, JPEG, BMP or NPY file");
    };
    const int pages = is_tiff(bytes) ? reader.imageCount() : 1;  // It miscounts once anything has been read.
    const QSize first = reader.size();
    if (!first.isValid()) throw failure();

    Raster raster{.size = {1, 1, 0}, .values = {}, .is_grey = true};
    for (int page = 0; page < pages; ++page) {
        if (page > 0 && (!reader.jumpToImage(page) || reader.size() != first))
            throw InputError(fmt::format("page {} of the stack has another size than the first", page + 1));
        require_sound_size({static_cast<std::size_t>(first.width()), static_cast<std::size_t>(first.height()),
                            static_cast<std::size_t>(pages)});
        const QImage image = reader.read();
        if (image.isNull()) throw failure();
        append_grey(raster.values, image);
        raster.size = {static_cast<std::size_t>(image.width()), static_cast<std::size_t>(image.height()),
                       raster.size[2] + 1};
    }
    raster.axes = pages > 1 ? 3 : 2;
    return raster;
}

}  // namespace

std::string Raster::size_text() const {
    std::string text = std::to_string(size[0]);
    for (int axis = 1; axis < axes; ++axis) text += " × " + std::to_string(size.at(axis));
    return text;
}

std::array<double, 2> Raster::extremes() const {
    std::array<double, 2> found{INFINITY, -INFINITY};
    for (const double value : values) {
        if (std::isfinite(value)) found = {std::min(found[0], value), std::max(found[1], value)};
    }
    return found[0] <= found[1] ? found : std::array<double, 2>{};
}

void require_sound_size(const Raster::Size& size) {
    const double count =
        static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
    if (count == 0) throw InputError("it holds no values");
    if (count > Raster::most_values)
        throw InputError(
            fmt::format("it holds {:.3g} values, and the most that can be read are 1024³", count));
}

Raster decode_raster(std::string_view bytes) {
    if (bytes.starts_with("\x93NUMPY")) return decode_npy(bytes);
    if (bytes.starts_with("PK"))
        throw InputError("it is a ZIP or NPZ archive. Save the one array with numpy.save");
    if (is_tiff(bytes)) {
        if (std::optional<Raster> raster = decode_grey_tiff(bytes)) return std::move(*raster);
    }
    return decode_picture(bytes);
}

}  // namespace spinodal

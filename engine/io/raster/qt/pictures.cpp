// The pictures that Qt decodes.

#include <QBuffer>
#include <QImageReader>

#include "engine/io/raster/decoders.hpp"

namespace spinodal {
namespace {

struct Reader {
    explicit Reader(std::string_view bytes) : data(QByteArray::fromRawData(bytes.data(), std::ssize(bytes))) {
        QImageReader::setAllocationLimit(0);  // The size is checked here.
        qt.setAutoTransform(true);
    }

    QByteArray data;
    QBuffer buffer{&data};
    QImageReader qt{&buffer};
};

Raster::Size size_of(QSize size) {
    return {static_cast<std::size_t>(size.width()), static_cast<std::size_t>(size.height()), 1};
}

Raster decode_picture(std::string_view bytes) {
    Reader reader(bytes);
    require_sound_size(size_of(reader.qt.size()));
    const QImage stored = reader.qt.read();
    if (stored.isNull()) throw InputError("it is damaged or cut short");
    const QImage image = stored.convertToFormat(QImage::Format_RGBA64_Premultiplied);
    if (image.isNull()) throw std::bad_alloc();

    Raster raster{.size = size_of(image.size()), .values = {}, .is_grey = true};
    const auto* pixels = reinterpret_cast<const QRgba64*>(image.constBits());
    append_grey(raster.values, raster.count(), 65535, [&](std::size_t i) {
        return std::array{1.0 * pixels[i].red(), 1.0 * pixels[i].green(), 1.0 * pixels[i].blue(),
                          1.0 * pixels[i].alpha()};
    });
    return raster;
}

}  // namespace

Parts picture_parts(std::string_view bytes) {
    if (!Reader(bytes).qt.size().isValid()) return {};
    return {{{}, [=] { return decode_picture(bytes); }}};
}

}  // namespace spinodal

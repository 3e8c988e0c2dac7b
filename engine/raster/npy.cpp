// NumPy's format, versions 1 to 3: the magic, the version, the length of a Python dictionary, that
// dictionary, and the data.

#include <fmt/core.h>

#include <QRegularExpression>
#include <QtEndian>
#include <algorithm>
#include <bit>

#include "engine/raster/decoders.hpp"

namespace spinodal {
namespace {

QString entry(const QString& header, const QString& key, const QString& value) {
    const auto found = QRegularExpression(R"(['"])" + key + R"(['"]\s*:\s*)" + value).match(header);
    if (!found.hasMatch())
        throw InputError(
            fmt::format("its header gives no plain '{}'. Save an array of real numbers with numpy.save",
                        key.toStdString()));
    return found.captured(1);
}

NumberType number_type(const QString& description) {
    const auto parts = QRegularExpression(R"(^([<>|=]?)([fiub])(\d\d?)$)").match(description);
    if (!parts.hasMatch()) {
        throw InputError(fmt::format("its values are of type '{}', and only real numbers can be read",
                                     description.toStdString()));
    }
    return {parts.captured(2).front().toLatin1(), parts.captured(3).toUInt(),
            parts.captured(1) == (std::endian::native == std::endian::little ? ">" : "<")};
}

/// From values whose first index runs fastest.
std::vector<double> transposed(const Raster& raster) {
    const auto [nx, ny, nz] = raster.size;
    std::vector<double> values;
    values.reserve(raster.count());
    for (std::size_t z = 0; z < nz; ++z) {
        for (std::size_t y = 0; y < ny; ++y) {
            for (std::size_t x = 0; x < nx; ++x) values.push_back(raster.values[(x * ny + y) * nz + z]);
        }
    }
    return values;
}

}  // namespace

Raster decode_npy(std::string_view bytes) {
    const auto require_bytes = [&](std::size_t count) {
        if (bytes.size() < count)
            throw InputError(fmt::format("it is cut short: it has {} of {} bytes", bytes.size(), count));
    };
    require_bytes(12);
    const std::size_t start = bytes[6] == 1 ? 10 : 12;
    const std::size_t length =
        bytes[6] == 1 ? qFromLittleEndian<quint16>(&bytes[8]) : qFromLittleEndian<quint32>(&bytes[8]);
    require_bytes(start + length);
    const QString header = QString::fromUtf8(bytes.substr(start, length));
    const NumberType type = number_type(entry(header, "descr", R"(['"]([^'"]*))"));

    QStringList shape =
        entry(header, "shape", R"(\(([\d\sL,]*)\))").split(QRegularExpression(R"(\D+)"), Qt::SkipEmptyParts);
    while (shape.size() > 3 && shape.contains("1")) shape.removeOne("1");
    if (shape.empty() || shape.size() > 3)
        throw InputError(fmt::format("it has {} axes, and a field has one, two or three", shape.size()));
    Raster raster{.axes = static_cast<int>(shape.size()), .values = {}};
    std::transform(shape.rbegin(), shape.rend(), raster.size.begin(),
                   [](const QString& points) { return points.toULongLong(); });
    require_sound_size(raster.size);
    require_bytes(start + length + raster.count() * type.bytes);

    raster.values.reserve(raster.count());
    append_numbers(raster.values, bytes.substr(start + length, raster.count() * type.bytes), type);
    if (entry(header, "fortran_order", "(True|False)") == "True") raster.values = transposed(raster);
    return raster;
}

}  // namespace spinodal

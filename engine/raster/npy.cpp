// NumPy's format, versions 1 to 3: the magic, the version, the length of a Python dictionary, that
// dictionary, and the data.

#include <fmt/format.h>

#include <QRegularExpression>
#include <QtEndian>
#include <algorithm>
#include <bit>

#include "engine/raster/decoders.hpp"

namespace spinodal {
namespace {

void require_bytes(std::string_view bytes, std::size_t count) {
    if (bytes.size() < count)
        throw InputError(fmt::format("it is cut short: it has {} of {} bytes", bytes.size(), count));
}

struct Header {
    explicit Header(std::string_view bytes) {
        require_bytes(bytes, 12);
        const std::size_t start = bytes[6] == 1 ? 10 : 12;
        const std::size_t length =
            bytes[6] == 1 ? qFromLittleEndian<quint16>(&bytes[8]) : qFromLittleEndian<quint32>(&bytes[8]);
        end = start + length;
        require_bytes(bytes, end);
        text = QString::fromUtf8(bytes.substr(start, length));
    }

    QString entry(const QString& key, const QString& value) const {
        const auto found = QRegularExpression(R"(['"])" + key + R"(['"]\s*:\s*)" + value).match(text);
        if (!found.hasMatch())
            throw InputError(
                fmt::format("its header gives no plain '{}'. Save an array of real numbers with numpy.save",
                            key.toStdString()));
        return found.captured(1);
    }

    NumberType type() const {
        const QString description = entry("descr", R"(['"]([^'"]*))");
        const auto parts = QRegularExpression(R"(^([<>|=]?)([fiub])(\d\d?)$)").match(description);
        if (!parts.hasMatch()) {
            throw InputError(fmt::format("its values are of type '{}', and only real numbers can be read",
                                         description.toStdString()));
        }
        return {parts.captured(2).front().toLatin1(), parts.captured(3).toUInt(),
                parts.captured(1) == (std::endian::native == std::endian::little ? ">" : "<")};
    }

    std::vector<std::size_t> shape() const {
        std::vector<std::size_t> shape;
        for (const QString& points :
             entry("shape", R"(\(([\d\sL,]*)\))").split(QRegularExpression(R"(\D+)"), Qt::SkipEmptyParts))
            shape.push_back(points.toULongLong());
        return shape;
    }

    QString text;
    std::size_t end;
};

}  // namespace

Raster decode_npy(std::string_view bytes) {
    const Header header(bytes);
    const NumberType type = header.type();
    Raster raster = shaped(header.shape());
    require_bytes(bytes, header.end + raster.count() * type.bytes);

    raster.values.reserve(raster.count());
    append_numbers(raster.values, bytes.substr(header.end, raster.count() * type.bytes), type);
    const auto [nx, ny, nz] = raster.size;
    if (header.entry("fortran_order", "(True|False)") == "True")
        gather(raster, raster.values,
               {static_cast<std::ptrdiff_t>(ny * nz), static_cast<std::ptrdiff_t>(nz), 1});
    return raster;
}

bool is_npy_field(std::string_view start) {
    try {
        const Header header(start);
        header.type();
        return start.starts_with("\x93NUMPY") &&
               std::ranges::any_of(header.shape(), [](std::size_t points) { return points > 1; });
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace spinodal

// VTK's XML images. An array is text, or bytes after their count, which may be in base64 and compressed.

#include <zlib.h>

#include <QXmlStreamReader>
#include <cmath>

#include "engine/raster/vtk.hpp"

namespace spinodal {
namespace {

[[noreturn]] void refuse() {
    throw InputError("it is damaged or cut short");
}

/// A count and its bytes may be encoded apart, so padding can stand in the middle.
std::string from_base64(std::string_view text) {
    std::string bytes;
    for (const QByteArray& piece : QByteArray(text.data(), std::ssize(text)).split('='))
        bytes += QByteArray::fromBase64(piece).toStdString();
    return bytes;
}

/// How the file packs bytes.
struct Packing {
    NumberType count_type;
    bool is_compressed = false;

    std::size_t take_count(std::string_view& data) const {
        if (data.size() < count_type.bytes) refuse();
        std::vector<double> count;
        append_numbers(count, data.substr(0, count_type.bytes), count_type);
        data.remove_prefix(count_type.bytes);
        if (!(count[0] >= 0 && count[0] < 1e15)) refuse();
        return static_cast<std::size_t>(count[0]);
    }

    std::vector<double> numbers(std::string_view data, NumberType type, std::size_t count) const {
        std::vector<double> values;
        const std::size_t first = take_count(data);
        if (!is_compressed) {
            append_numbers(values, data.substr(0, first), type);
            return values;
        }
        const std::size_t block_size = take_count(data);
        take_count(data);  // That of the last block.
        std::vector<std::size_t> packed_sizes;
        while (packed_sizes.size() < first) packed_sizes.push_back(take_count(data));
        std::string bytes;
        for (const std::size_t packed : packed_sizes) {
            if (packed > data.size()) refuse();
            const std::size_t start = bytes.size();
            uLongf size =
                std::min({block_size, count * type.bytes - start, 1100 * packed});  // zlib's best ratio
            bytes.resize(start + size);
            if (uncompress(reinterpret_cast<Bytef*>(bytes.data() + start), &size,
                           reinterpret_cast<const Bytef*>(data.data()), packed) != Z_OK)
                refuse();
            bytes.resize(start + size);
            data.remove_prefix(packed);
        }
        append_numbers(values, bytes, type);
        return values;
    }
};

std::vector<double> numbers_in(QStringView text, std::size_t count) {
    const std::string narrow = text.toString().toStdString();
    std::string_view rest = narrow;
    return take_ascii_numbers(rest, count);
}

class XmlReader {
public:
    explicit XmlReader(std::string_view bytes) {
        // Raw bytes are no XML, so the parser sees only what comes before them.
        const std::size_t tag = bytes.find("<AppendedData");
        const std::size_t mark = bytes.find('_', tag);
        if (mark != std::string_view::npos) {
            appended_ = bytes.substr(mark + 1);
            appends_base64_ = bytes.substr(tag, mark - tag).find("base64") != std::string_view::npos;
        }
        const std::string_view head = bytes.substr(0, tag);
        xml_.addData(QByteArray(head.data(), std::ssize(head)) +
                     (head.size() < bytes.size() ? "</VTKFile>" : ""));
    }

    Parts read() && {
        while (!xml_.atEnd()) {
            if (xml_.readNext() == QXmlStreamReader::StartElement)
                follow(xml_.name().toString(), xml_.attributes());
        }
        if (xml_.hasError()) refuse();
        return std::move(parts_);
    }

private:
    void follow(const QString& element, const QXmlStreamAttributes& attributes) {
        const auto text = [&](const char* name) { return attributes.value(name).toString(); };
        if (element == "VTKFile") {
            if (text("type") != "ImageData")
                throw InputError("it holds a " + text("type").toStdString() +
                                 ", and only ImageData can be read. Resample it to an image");
            if (!text("compressor").isEmpty() && text("compressor") != "vtkZLibDataCompressor")
                throw InputError("it is compressed by " + text("compressor").toStdString() +
                                 ". Save it with ZLib");
            is_big_endian_ = text("byte_order") == "BigEndian";
            packing_ = {
                vtk_number_type(text("header_type") == "UInt64" ? "UInt64" : "UInt32", is_big_endian_),
                !text("compressor").isEmpty()};
        } else if (element == "ImageData") {
            calibration_.spacing = numbers_in(text("Spacing"), 3);
        } else if (element == "Piece") {
            start_piece(numbers_in(text("Extent"), 6));
        } else if (element == "PointData" || element == "CellData") {
            size_ = element == "PointData" ? points_ : cells_between(points_);
        } else if (element == "FieldData") {
            size_ = {};
        } else if (element == "DataArray" && size_[0] > 0) {
            add_array(attributes);
        } else if (element == "DataArray" && text("Name") == "NoFluxWalls") {
            const std::vector<double> walls =
                numbers_in(xml_.readElementText(QXmlStreamReader::SkipChildElements), 3);
            for (std::size_t axis = 0; axis < walls.size(); ++axis)
                calibration_.wall.at(axis) = walls[axis] == 1;
        }
    }

    void start_piece(const std::vector<double>& extent) {
        if (points_[0] > 0) throw InputError("it is in several pieces. Save it in one");
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double points = extent.size() == 6 ? extent[2 * axis + 1] - extent[2 * axis] + 1 : 0;
            if (!(points >= 1 && points < 1e10)) refuse();
            points_.at(axis) = static_cast<std::size_t>(points);
        }
    }

    void add_array(const QXmlStreamAttributes& attributes) {
        const QString format = attributes.value("format").toString();
        const NumberType type = vtk_number_type(attributes.value("type").toString(), is_big_endian_);
        const std::string_view appended = appended_.substr(
            std::min<std::size_t>(attributes.value("offset").toULongLong(), appended_.size()));
        const auto numbers =
            [=, packing = packing_, is_base64 = appends_base64_,
             inside = xml_.readElementText(QXmlStreamReader::SkipChildElements)](std::size_t count) {
                if (format == "ascii") return numbers_in(inside, count + 1);
                if (format == "binary")
                    return packing.numbers(from_base64(inside.toStdString()), type, count);
                return is_base64 ? packing.numbers(from_base64(appended), type, count)
                                 : packing.numbers(appended, type, count);
            };
        const std::size_t components = attributes.hasAttribute("NumberOfComponents")
                                           ? attributes.value("NumberOfComponents").toUInt()
                                           : 1;
        VtkArray{attributes.value("Name").toString().toStdString(), size_, components, calibration_, numbers}
            .add_to(parts_);
    }

    QXmlStreamReader xml_;
    std::string_view appended_;
    bool appends_base64_ = false;
    bool is_big_endian_ = false;
    Packing packing_;
    Calibration calibration_{{}, {}, true};
    Raster::Size points_{};
    Raster::Size size_{};  ///< Of the arrays that follow.
    Parts parts_;
};

}  // namespace

Parts vtk_xml_parts(std::string_view bytes) {
    return XmlReader(bytes).read();
}

}  // namespace spinodal

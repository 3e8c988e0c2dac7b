// VTK's XML images. An array is text, or bytes after their count, which may be in base64 and compressed.

#include <openssl/evp.h>
#include <zlib.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <pugixml.hpp>

#include "engine/io/raster/vtk.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"

namespace spinodal {
namespace {

[[noreturn]] void refuse_xml() {
    throw InputError("it is damaged or cut short");
}

/// A count and its bytes may be encoded apart, so padding can stand in the middle.
std::string from_base64(std::string_view text) {
    static const Pattern blanks(R"(\s+)");
    std::string bytes;
    for (std::string& piece : Pattern("=+").split(blanks.replace(text.substr(0, text.find('<')), ""))) {
        const std::size_t start = bytes.size();
        const std::size_t size = piece.size() * 3 / 4;
        piece.resize((piece.size() + 3) / 4 * 4, 'A');
        bytes.resize(start + piece.size() / 4 * 3);
        if (piece.size() > INT_MAX || EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data() + start),
                                                      reinterpret_cast<const unsigned char*>(piece.data()),
                                                      static_cast<int>(piece.size())) < 0)
            refuse_xml();
        bytes.resize(start + size);
    }
    return bytes;
}

/// How the file packs bytes.
struct Packing {
    NumberType count_type;
    bool is_compressed = false;

    std::size_t take_count(std::string_view& data) const {
        if (data.size() < count_type.bytes) refuse_xml();
        std::vector<double> count;
        append_numbers(count, data.substr(0, count_type.bytes), count_type);
        data.remove_prefix(count_type.bytes);
        if (!(count[0] >= 0 && count[0] < 1e15)) refuse_xml();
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
            if (packed > data.size()) refuse_xml();
            const std::size_t start = bytes.size();
            uLongf size =
                std::min({block_size, count * type.bytes - start, 1100 * packed});  // zlib's best ratio
            bytes.resize(start + size);
            if (uncompress(reinterpret_cast<Bytef*>(bytes.data() + start), &size,
                           reinterpret_cast<const Bytef*>(data.data()), packed) != Z_OK)
                refuse_xml();
            bytes.resize(start + size);
            data.remove_prefix(packed);
        }
        append_numbers(values, bytes, type);
        return values;
    }
};

std::vector<double> numbers_in(std::string_view text, std::size_t count) {
    return take_ascii_numbers(text, count);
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
        const std::string head = std::string(bytes.substr(0, tag)) + (tag < bytes.size() ? "</VTKFile>" : "");
        if (!xml_.load_buffer(head.data(), head.size())) refuse_xml();
    }

    Parts read() && {
        const pugi::xml_node file = xml_.child("VTKFile");
        read_packing(file);
        const pugi::xml_node image = file.child("ImageData");
        calibration_.spacing = numbers_in(image.attribute("Spacing").value(), 3);
        const std::vector<double> walls = numbers_in(
            image.child("FieldData").find_child_by_attribute("Name", "NoFluxWalls").child_value(), 3);
        for (std::size_t axis = 0; axis < walls.size(); ++axis) calibration_.wall.at(axis) = walls[axis] == 1;
        for (const pugi::xml_node piece : image.children("Piece")) {
            start_piece(numbers_in(piece.attribute("Extent").value(), 6));
            add_arrays(piece.child("PointData"), points_, vtk_hidden_point);
            add_arrays(piece.child("CellData"), cells_between(points_), vtk_hidden_cell);
        }
        return std::move(parts_);
    }

private:
    void read_packing(pugi::xml_node file) {
        const auto text = [&](const char* name) {
            return first_characters(file.attribute(name).value(), 100);
        };
        if (text("type") != "ImageData")
            throw InputError("it holds a " + text("type") +
                             ", and only ImageData can be read. Resample it to an image");
        if (!text("compressor").empty() && text("compressor") != "vtkZLibDataCompressor")
            throw InputError("it is compressed by " + text("compressor") + ". Save it with ZLib");
        is_big_endian_ = text("byte_order") == "BigEndian";
        packing_ = {vtk_number_type(text("header_type") == "UInt64" ? "UInt64" : "UInt32", is_big_endian_),
                    !text("compressor").empty()};
    }

    void start_piece(const std::vector<double>& extent) {
        if (points_[0] > 0) throw InputError("it is in several pieces. Save it in one");
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const double points = extent.size() == 6 ? extent[2 * axis + 1] - extent[2 * axis] + 1 : 0;
            if (!(points >= 1 && points < 1e10)) refuse_xml();
            points_.at(axis) = static_cast<std::size_t>(points);
        }
    }

    /// Values whose entry in the ghost array has the bit `hidden` become NaN, as those outside a mask are.
    void add_arrays(pugi::xml_node data, const Raster::Size& size, char hidden) {
        const pugi::xml_node ghosts = data.find_child_by_attribute("DataArray", "Name", vtk_ghost_name);
        for (const pugi::xml_node node : data.children("DataArray")) {
            if (node == ghosts) continue;
            VtkArray array = array_of(node, size);
            if (!ghosts.empty()) {
                array.read = [whole = array, flags = array_of(ghosts, size), hidden](std::size_t count) {
                    std::vector<double> values = whole.read(count);
                    const std::vector<double> bits = flags.read(count / whole.components);
                    if (bits.size() * whole.components != values.size()) refuse_xml();
                    for (std::size_t i = 0; i < values.size(); ++i) {
                        if (std::fmod(bits[i / whole.components], 2 * hidden) >= hidden) values[i] = NAN;
                    }
                    return values;
                };
            }
            array.add_to(parts_);
        }
    }

    VtkArray array_of(pugi::xml_node array, const Raster::Size& size) const {
        const std::string format = array.attribute("format").value();
        const NumberType type = vtk_number_type(array.attribute("type").value(), is_big_endian_);
        const std::string_view appended =
            appended_.substr(std::min(count_from(array.attribute("offset").value()), appended_.size()));
        const auto numbers = [=, packing = packing_, is_base64 = appends_base64_,
                              inside = std::string(array.child_value())](std::size_t count) {
            if (format == "ascii") return numbers_in(inside, count + 1);
            if (format == "binary") return packing.numbers(from_base64(inside), type, count);
            return is_base64 ? packing.numbers(from_base64(appended), type, count)
                             : packing.numbers(appended, type, count);
        };
        return {first_characters(array.attribute("Name").value(), 1000), size,
                count_from(array.attribute("NumberOfComponents").as_string("1")), calibration_, numbers};
    }

    pugi::xml_document xml_;
    std::string_view appended_;
    bool appends_base64_ = false;
    bool is_big_endian_ = false;
    Packing packing_;
    Calibration calibration_{{}, {}, true};
    Raster::Size points_{};
    Parts parts_;
};

}  // namespace

Parts vtk_xml_parts(std::string_view bytes) {
    return XmlReader(bytes).read();
}

}  // namespace spinodal

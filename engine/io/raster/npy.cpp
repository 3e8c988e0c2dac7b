// NumPy's format, versions 1 to 3: the magic, the version, the length of a Python dictionary, that
// dictionary, and the data.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/io/raster/decoders.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/unicode.hpp"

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
        std::vector<double> length;
        append_numbers(length, bytes.substr(8, start - 8),
                       {'u', start - 8, std::endian::native == std::endian::big});
        end = start + static_cast<std::size_t>(length[0]);
        require_bytes(bytes, end);
        text = bytes.substr(start, end - start);
    }

    std::string_view entry(const std::string& key, const std::string& value) const {
        const auto found = Pattern(R"(['"])" + key + R"(['"]\s*:\s*)" + value).find(text);
        if (found.empty())
            throw InputError(fmt::format(
                "its header gives no plain '{}'. Save an array of real numbers with numpy.save", key));
        return found[1];
    }

    NumberType type() const {
        const std::string_view description = entry("descr", R"(['"]([^'"]*))");
        const auto parts = Pattern(R"(^([<>|=]?)([fiub])(\d\d?)$)").find(description);
        if (parts.empty()) {
            throw InputError(fmt::format("its values are of type '{}', and only real numbers can be read",
                                         first_characters(description, 100)));
        }
        return {parts[2][0], std::stoul(std::string(parts[3])),
                parts[1] == (std::endian::native == std::endian::little ? ">" : "<")};
    }

    std::vector<std::size_t> shape() const {
        std::vector<std::size_t> shape;
        for (const std::string& points : Pattern(R"(\D+)").split(entry("shape", R"(\(([\d\sL,]*)\))"))) {
            if (!points.empty()) shape.push_back(count_from(points));
        }
        return shape;
    }

    std::string_view text;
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

std::optional<NpyPlanes> NpyPlanes::of(std::string_view start) {
    if (!is_npy_field(start)) return std::nullopt;
    const Header header(start);
    const std::vector<std::size_t> shape = header.shape();
    if (shape.size() < 2 || shape.size() > 3 || header.entry("fortran_order", "(True|False)") == "True")
        return std::nullopt;
    return NpyPlanes{{shape.rbegin(), shape.rend()},
                     header.end,
                     shaped({shape.begin() + 1, shape.end()}).count() * header.type().bytes,
                     header.type()};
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

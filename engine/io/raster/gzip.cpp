#include <zlib.h>

#include <memory>

#include "engine/io/raster/decoders.hpp"

namespace spinodal {

std::string gunzipped(std::string_view bytes) {
    constexpr int with_gzip_header = 16 + MAX_WBITS;
    constexpr std::size_t piece = 1 << 20;
    z_stream stream{};
    if (inflateInit2(&stream, with_gzip_header) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> ending(&stream, inflateEnd);
    std::string contents;
    for (int status = Z_OK; status != Z_STREAM_END || bytes.starts_with("\x1f\x8b");) {
        if (status == Z_STREAM_END) inflateReset(&stream);  // Streams may be joined end to end.
        if (contents.size() > 9 * Raster::most_values)
            throw InputError("it unpacks to more than can be read");
        const std::size_t given = std::min(bytes.size(), piece);
        contents.resize(contents.size() + piece);
        stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));  // It is only read.
        stream.avail_in = static_cast<uInt>(given);
        stream.next_out = reinterpret_cast<Bytef*>(contents.data() + contents.size() - piece);
        stream.avail_out = piece;
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            throw InputError("its gzip data are damaged or cut short");
        bytes.remove_prefix(given - stream.avail_in);
        contents.resize(contents.size() - stream.avail_out);
    }
    return contents;
}

}  // namespace spinodal

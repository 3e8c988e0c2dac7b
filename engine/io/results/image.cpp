#include "engine/io/results/image.hpp"

#include <fmt/format.h>
#include <png.h>

#include <zlib.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/model/scenario/writer.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/system/parallel.hpp"

namespace spinodal {
namespace {

/// Plain ASCII goes into the older kinds of chunk, which every reader knows.
png_text chunk_for(const std::string& key, const std::string& text) {
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 128; });
    png_text chunk{};
    chunk.compression = !is_ascii          ? PNG_ITXT_COMPRESSION_zTXt
                        : text.size() < 40 ? PNG_TEXT_COMPRESSION_NONE
                                           : PNG_TEXT_COMPRESSION_zTXt;
    chunk.key = const_cast<char*>(key.c_str());
    chunk.text = const_cast<char*>(text.c_str());
    return chunk;
}

struct Encoder {
    Encoder() = default;
    Encoder(const Encoder&) = delete;
    Encoder& operator=(const Encoder&) = delete;
    ~Encoder() { png_destroy_write_struct(&png, &info); }

    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr,
        [](png_structp, const char* cause) {
            throw std::runtime_error(fmt::format("Cannot make a PNG: {}.", cause));
        },
        [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);
};

/// One zlib stream in parts, which the cores compress side by side. The rows are not filtered, since a colour
/// map has few colours, which repeat exactly.
std::vector<std::string> deflated_rows(const Image& image, bool has_alpha) {
    const auto width = static_cast<std::size_t>(image.width);
    const std::size_t share = (1 << 18) / width + 1;
    std::vector<std::string> parts((image.height + share - 1) / share);
    std::vector<std::pair<uLong, z_off_t>> checksums(parts.size());
    in_parallel(image.height, share, [&](std::size_t first, std::size_t end) {
        std::vector<Bytef> bytes((end - first) * (1 + width * (has_alpha ? 4 : 3)));
        auto next = bytes.begin();
        for (std::size_t row = first; row < end; ++row) {
            *next++ = PNG_FILTER_VALUE_NONE;
            for (const Rgb pixel : std::span(image.pixels).subspan(row * width, width)) {
                for (const int shift : {16, 8, 0}) *next++ = pixel >> shift & 0xff;
                if (has_alpha) *next++ = pixel >> 24;
            }
        }
        checksums[first / share] = {adler32_z(1, bytes.data(), bytes.size()), bytes.size()};
        z_stream stream{};
        if (deflateInit2(&stream, 4, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
            throw std::bad_alloc();
        std::string& part = parts[first / share] = std::string(deflateBound(&stream, bytes.size()) + 16, 0);
        stream.next_in = bytes.data();
        stream.avail_in = bytes.size();
        stream.next_out = reinterpret_cast<Bytef*>(part.data());
        stream.avail_out = part.size();
        deflate(&stream, std::cmp_equal(end, image.height) ? Z_FINISH : Z_SYNC_FLUSH);
        part.resize(stream.total_out);
        deflateEnd(&stream);
    });
    uLong checksum = 1;
    for (const auto& [own, bytes] : checksums) checksum = adler32_combine(checksum, own, bytes);
    parts.front().insert(0, "\x78\x5e");
    for (const int shift : {24, 16, 8, 0}) parts.back().push_back(static_cast<char>(checksum >> shift));
    return parts;
}

}  // namespace

Image labelled(Image image, const Scenario& scenario, std::optional<double> time) {
    if (time) image.texts["Time"] = fmt::format("{}", *time);
    image.texts[scenario_text_key] = write_scenario(scenario);
    return image;
}

void write_png(const std::filesystem::path& path, const Image& image) {
    const bool has_alpha = std::ranges::any_of(image.pixels, [](Rgb pixel) { return pixel >> 24 != 0xff; });
    std::vector<png_text> chunks;
    chunks.reserve(image.texts.size());
    for (const auto& [key, text] : image.texts) chunks.push_back(chunk_for(key, text));
    write_file(path, [&](OutputFile& file) {
        const Encoder out;
        png_set_write_fn(
            out.png, &file,
            [](png_structp png, png_bytep bytes, std::size_t count) {
                static_cast<OutputFile*>(png_get_io_ptr(png))->write({reinterpret_cast<char*>(bytes), count});
            },
            [](png_structp) {});
        png_set_user_limits(out.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_set_IHDR(out.png, out.info, image.width, image.height, 8,
                     has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_text(out.png, out.info, chunks.data(), static_cast<int>(chunks.size()));
        if (const auto per_metre = static_cast<png_uint_32>(std::lround(image.dots_per_inch / 0.0254));
            per_metre > 0)
            png_set_pHYs(out.png, out.info, per_metre, per_metre, PNG_RESOLUTION_METER);
        png_write_info(out.png, out.info);
        for (const std::string& part : deflated_rows(image, has_alpha))
            png_write_chunk(out.png, reinterpret_cast<png_const_bytep>("IDAT"),
                            reinterpret_cast<png_const_bytep>(part.data()), part.size());
        png_write_chunk(out.png, reinterpret_cast<png_const_bytep>("IEND"), nullptr, 0);
    });
}

}  // namespace spinodal

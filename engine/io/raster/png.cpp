#include <png.h>

#include <cmath>

#include <cstring>

#include "engine/io/raster/decoders.hpp"

namespace spinodal {
namespace {

[[noreturn]] void refuse(png_structp /*png*/, const char* /*cause*/) {
    throw InputError("it is damaged or cut short");
}

void take_bytes(png_structp png, png_bytep bytes, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size()) refuse(png, nullptr);
    std::memcpy(bytes, rest.data(), count);
    rest.remove_prefix(count);
}

struct Decoder {
    Decoder() = default;
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, refuse, [](png_structp, const char*) {});
    png_infop info = png_create_info_struct(png);
};

}  // namespace

Raster decode_png(std::string_view bytes) {
    const Decoder in;
    std::string_view rest = bytes;
    png_set_read_fn(in.png, &rest, take_bytes);
    png_set_user_limits(in.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(in.png, in.info);
    Raster raster = shaped({png_get_image_height(in.png, in.info), png_get_image_width(in.png, in.info)});
    if (raster.count() / 8 / 1100 > bytes.size()) refuse(in.png, nullptr);  // Beyond zlib's best ratio.
    raster.is_grey = true;
    if (png_get_color_type(in.png, in.info) != PNG_COLOR_TYPE_PALETTE)
        raster.grey_levels = {0, std::exp2(png_get_bit_depth(in.png, in.info)) - 1};

    // Every kind becomes red, green, blue and opacity, in 16 bits each with the high byte first.
    png_set_expand_16(in.png);
    png_set_gray_to_rgb(in.png);
    png_set_add_alpha(in.png, 0xffff, PNG_FILLER_AFTER);
    png_set_interlace_handling(in.png);
    png_read_update_info(in.png, in.info);
    std::vector<png_byte> samples(8 * raster.count());
    std::vector<png_bytep> rows(raster.size[1]);
    for (std::size_t y = 0; y < rows.size(); ++y) rows[y] = &samples[8 * y * raster.size[0]];
    png_read_image(in.png, rows.data());
    append_grey(raster.values, raster.count(), 65535, [&](std::size_t i) {
        const auto at = [&](std::size_t place) {
            return 256.0 * samples[8 * i + 2 * place] + samples[8 * i + 2 * place + 1];
        };
        const double share = at(3) / 65535;
        return std::array{share * at(0), share * at(1), share * at(2), at(3)};
    });
    return raster;
}

}  // namespace spinodal

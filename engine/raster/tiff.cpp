#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "engine/raster/decoders.hpp"

namespace spinodal {
namespace {

/// A TIFF file in memory, at one of its pages.
class Tiff {
public:
    explicit Tiff(std::string_view bytes) : bytes_(bytes) {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        const auto keep_quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_quiet, nullptr);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_quiet, nullptr);
        file_.reset(TIFFClientOpenExt(
            "", "r", this, read, read, seek, [](thandle_t) { return 0; },
            [](thandle_t self) -> toff_t { return static_cast<Tiff*>(self)->bytes_.size(); }, nullptr,
            nullptr, options.get()));
        if (!file_) throw InputError("it is a damaged TIFF file, or none");
    }

    bool turn_page() {
        if (TIFFLastDirectory(file_.get()) != 0) return false;
        if (TIFFReadDirectory(file_.get()) == 0) throw InputError("it is damaged or cut short");
        return true;
    }

    template <typename Value>
    Value tag(std::uint32_t name, Value fallback = 0) const {
        TIFFGetField(file_.get(), name, &fallback);
        return fallback;
    }

    std::size_t width() const { return tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH); }
    std::size_t height() const { return tag<std::uint32_t>(TIFFTAG_IMAGELENGTH); }
    bool is_thumbnail() const {
        return (tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    }
    bool is_floating() const { return tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP; }

    bool is_plain_grey() const {
        return tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1) == 1 &&
               tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1) % 8 == 0 &&
               tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_MINISBLACK &&
               tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) == ORIENTATION_TOPLEFT;
    }

    /// Whole numbers are scaled so that those of their type span 0 to 1.
    void append_page(std::vector<double>& values) const {
        const bool is_signed = tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT;
        const int bits = tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        const NumberType type{is_floating() ? 'f'
                              : is_signed   ? 'i'
                                            : 'u',
                              static_cast<std::size_t>(bits / 8)};
        const std::size_t start = values.size();
        append_numbers(values, page_bytes(type.bytes), type);
        if (is_floating()) return;
        const bool inverted =
            tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE;
        const double white = std::exp2(bits) - 1;
        const double offset = is_signed ? std::exp2(bits - 1) : 0;
        for (std::size_t i = start; i < values.size(); ++i)
            values[i] = (inverted ? white - offset - values[i] : values[i] + offset) / white;
    }

private:
    /// A strip is read as a tile of the full width.
    std::string page_bytes(std::size_t each) const {
        TIFF* file = file_.get();
        const bool tiled = TIFFIsTiled(file) != 0;
        const std::size_t across = tiled ? tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : width();
        const std::size_t down =
            tiled ? tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                  : std::min<std::size_t>(height(), tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, -1));
        require_sound_size({across, down, 1});
        // Memory is touched only as the file fills it, whatever size a damaged header claims.
        const std::unique_ptr<char, decltype(&std::free)> tile(
            static_cast<char*>(std::calloc(across * down, each)), std::free);
        if (!tile) throw std::bad_alloc();
        std::string page;
        std::uint32_t number = 0;
        for (std::size_t top = 0; top < height(); top += down) {
            const std::size_t rows = std::min(down, height() - top);
            for (std::size_t left = 0; left < width(); left += across) {
                if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                        file, number++, tile.get(), static_cast<tmsize_t>(across * down * each)) < 0)
                    throw InputError(
                        "it is damaged or cut short, or compressed in a way that is not supported");
                page.resize((top + rows) * width() * each);
                for (std::size_t y = 0; y < rows; ++y)
                    std::memcpy(&page[((top + y) * width() + left) * each], tile.get() + y * across * each,
                                std::min(across, width() - left) * each);
            }
        }
        return page;
    }

    static tmsize_t read(thandle_t handle, void* to, tmsize_t count) {
        Tiff& self = *static_cast<Tiff*>(handle);
        const std::size_t copied =
            self.bytes_.copy(static_cast<char*>(to), count, std::min(self.place_, self.bytes_.size()));
        self.place_ += copied;
        return static_cast<tmsize_t>(copied);
    }

    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        Tiff& self = *static_cast<Tiff*>(handle);
        return self.place_ = offset + (whence == SEEK_CUR   ? self.place_
                                       : whence == SEEK_END ? self.bytes_.size()
                                                            : 0);
    }

    std::string_view bytes_;
    std::size_t place_ = 0;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, TIFFClose};
};

}  // namespace

std::optional<Raster> decode_grey_tiff(std::string_view bytes) {
    Tiff file(bytes);
    Raster raster{.size = {0, 0, 0}, .values = {}};
    do {
        if (file.is_thumbnail()) continue;
        if (!file.is_plain_grey()) return std::nullopt;
        if (raster.size[2] > 0 && (file.width() != raster.size[0] || file.height() != raster.size[1]))
            throw InputError(
                fmt::format("page {} of the stack has another size than the first", raster.size[2] + 1));
        raster.size = {file.width(), file.height(), raster.size[2] + 1};
        raster.is_grey = !file.is_floating();
        require_sound_size(raster.size);
        file.append_page(raster.values);
    } while (file.turn_page());
    require_sound_size(raster.size);
    raster.axes = raster.size[2] > 1 ? 3 : 2;
    return raster;
}

}  // namespace spinodal

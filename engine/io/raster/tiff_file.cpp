#include "engine/io/raster/tiff_file.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "engine/io/raster/decoders.hpp"

namespace spinodal {
namespace {

[[noreturn]] void refuse() {
    throw InputError("it is damaged or cut short");
}

}  // namespace

TiffFile::TiffFile(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    const auto keep_quiet = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_quiet, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_quiet, nullptr);
    file_.reset(TIFFClientOpenExt(
        "", "r", this, read, read, seek, [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->bytes_.size(); }, nullptr,
        nullptr, options.get()));
    if (!file_) refuse();
}

bool TiffFile::turn_page() {
    if (TIFFLastDirectory(file_.get()) != 0) return false;
    if (TIFFReadDirectory(file_.get()) == 0) refuse();
    return true;
}

void TiffFile::go_to(Page page) {
    shift_ = 0;
    if (page.directory != this->page().directory && TIFFSetSubDirectory(file_.get(), page.directory) == 0)
        refuse();
    shift_ = page.shift;
}

std::vector<TiffFile::Page> TiffFile::pages_in_a_row(std::size_t count) const {
    const bool planar = tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::uint64_t each = TIFFScanlineSize64(file_.get()) * height() * (planar ? samples() : 1);
    if (tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE || each == 0 ||
        count > bytes_.size() / each)
        throw InputError("it is cut short: it lacks some of the " + std::to_string(count) +
                         " images that it names");
    std::vector<Page> pages;
    while (pages.size() < count) pages.push_back({page().directory, pages.size() * each});
    return pages;
}

char TiffFile::number_kind() const {
    const int format = tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format > SAMPLEFORMAT_VOID)
        throw InputError("its values are complex, and only real numbers can be read");
    return format == SAMPLEFORMAT_IEEEFP ? 'f' : format == SAMPLEFORMAT_INT ? 'i' : 'u';
}

int TiffFile::extra_sample() const {
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
}

/// A strip is read as a tile of the full width.
std::vector<std::vector<double>> TiffFile::planes() const {
    TIFF* file = file_.get();
    if (tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1)
        throw InputError("its pages have a depth. Save it with a page for each plane");
    if (TIFFIsCODECConfigured(tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)) == 0)
        throw InputError("it is compressed in a way that is not supported. Save it with LZW or ZIP");
    const bool tiled = TIFFIsTiled(file) != 0;
    const std::size_t across = tiled ? tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : width();
    const std::size_t down =
        tiled ? tag<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min<std::size_t>(height(), tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, -1));
    const std::size_t together =
        tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : samples();
    require_sound_size({across, down, together});
    require_sound_size({width(), height(), samples()});
    if (bits() < 1 || bits() > 64) refuse();
    const std::size_t row_bytes = (across * together * bits() + 7) / 8;
    // Memory is touched only as the file fills it, whatever size a damaged header claims.
    const std::unique_ptr<char, decltype(&std::free)> tile(static_cast<char*>(std::calloc(down, row_bytes)),
                                                           std::free);
    if (!tile) throw std::bad_alloc();

    std::vector<std::vector<double>> planes(samples());
    std::vector<double> row;
    std::uint32_t number = 0;
    for (std::size_t first = 0; first < samples(); first += together) {
        for (std::size_t top = 0; top < height(); top += down) {
            const std::size_t rows = std::min(down, height() - top);
            for (std::size_t left = 0; left < width(); left += across) {
                if (std::cmp_less((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
                                      file, number++, tile.get(), static_cast<tmsize_t>(down * row_bytes)),
                                  rows * row_bytes))
                    refuse();
                for (std::size_t i = 0; i < together; ++i) planes[first + i].resize((top + rows) * width());
                for (std::size_t y = 0; y < rows; ++y) {
                    unpack({tile.get() + y * row_bytes, row_bytes},
                           std::min(across, width() - left) * together, row);
                    for (std::size_t i = 0; i < row.size(); ++i)
                        planes[first + i % together][(top + y) * width() + left + i / together] = row[i];
                }
            }
        }
    }
    return planes;
}

/// libtiff leaves whole bytes in the machine's order, and other depths packed with the highest bit first.
void TiffFile::unpack(std::string_view row, std::size_t count, std::vector<double>& numbers) const {
    const std::size_t depth = bits();
    const char kind = number_kind();
    numbers.clear();
    if (kind == 'f' && depth % 8 != 0) refuse();
    if (kind == 'f' || (depth >= 8 && std::has_single_bit(depth)))
        return append_numbers(numbers, row.substr(0, count * depth / 8), {kind, depth / 8});
    const bool reversed = depth == 24 && std::endian::native == std::endian::little;
    for (std::size_t i = 0; i < count; ++i) {
        double number = 0;
        for (std::size_t bit = 0; bit < depth; ++bit) {
            const std::size_t at = i * depth + (reversed ? 16 - bit / 8 * 8 + bit % 8 : bit);
            const int digit = row[at / 8] >> (7 - at % 8) & 1;
            number = 2 * number + (bit == 0 && kind == 'i' ? -digit : digit);
        }
        numbers.push_back(number);
    }
}

std::vector<std::uint32_t> TiffFile::colours() const {
    require_sound_size({width(), height(), 1});
    std::array<char, 1024> objection{};
    if (TIFFRGBAImageOK(file_.get(), objection.data()) == 0)
        throw InputError("its colour space is not supported at this depth. Save it as grey or RGB");
    std::vector<std::uint32_t> pixels(width() * height());
    if (TIFFReadRGBAImageOriented(file_.get(), width(), height(), pixels.data(), orientation(), 1) == 0)
        refuse();
    return pixels;
}

tmsize_t TiffFile::read(thandle_t handle, void* to, tmsize_t count) {
    TiffFile& self = *static_cast<TiffFile*>(handle);
    const std::size_t copied = self.bytes_.copy(static_cast<char*>(to), count,
                                                std::min(self.place_ + self.shift_, self.bytes_.size()));
    self.place_ += copied;
    return static_cast<tmsize_t>(copied);
}

toff_t TiffFile::seek(thandle_t handle, toff_t offset, int whence) {
    TiffFile& self = *static_cast<TiffFile*>(handle);
    return self.place_ = offset + (whence == SEEK_CUR   ? self.place_
                                   : whence == SEEK_END ? self.bytes_.size()
                                                        : 0);
}

}  // namespace spinodal

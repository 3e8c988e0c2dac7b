#pragma once

#include <tiffio.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace spinodal {

/// A TIFF file in memory, at one of its pages. libtiff decodes it. Every failure is an InputError.
class TiffFile {
public:
    /// Where a page's tags are, and how far its pixels lie beyond the place that those give.
    struct Page {
        std::uint64_t directory = 0;
        std::uint64_t shift = 0;
    };

    explicit TiffFile(std::string_view bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    Page page() const { return {TIFFCurrentDirOffset(file_.get()), shift_}; }
    bool turn_page();
    void go_to(Page page);
    /// For a file with one directory and that many pages, which follow each other without compression.
    std::vector<Page> pages_in_a_row(std::size_t count) const;

    template <typename Value>
    Value tag(std::uint32_t name, Value fallback = {}) const {
        TIFFGetField(file_.get(), name, &fallback);
        return fallback;
    }

    std::size_t width() const { return tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH); }
    std::size_t height() const { return tag<std::uint32_t>(TIFFTAG_IMAGELENGTH); }
    int bits() const { return tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1); }
    std::size_t samples() const { return tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1); }
    int photometric() const { return tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK); }
    int orientation() const { return tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT); }
    /// As in NumberType.
    char number_kind() const;
    /// What the first sample after the colours means, such as EXTRASAMPLE_UNASSALPHA.
    int extra_sample() const;

    /// The numbers of each sample, row by row as they are stored, at any depth and in any layout.
    std::vector<std::vector<double>> planes() const;
    /// The pixels in that order too, as libtiff turns a palette or another colour space into 8-bit RGBA.
    std::vector<std::uint32_t> colours() const;

private:
    void unpack(std::string_view row, std::size_t count, std::vector<double>& numbers) const;
    static tmsize_t read(thandle_t handle, void* to, tmsize_t count);
    static toff_t seek(thandle_t handle, toff_t offset, int whence);

    std::string_view bytes_;
    std::size_t place_ = 0;
    std::size_t shift_ = 0;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, TIFFClose};
};

}  // namespace spinodal

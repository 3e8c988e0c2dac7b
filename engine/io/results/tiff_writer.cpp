#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tiffio.h>

#include <cmath>

#include "engine/io/results/exports.hpp"
#include "engine/support/system/file.hpp"
#include "engine/support/text/pattern.hpp"

namespace spinodal {
namespace {

/// On one line, and with micrometres as ImageJ spells them.
std::string imagej_unit(const std::string& label) {
    static const Pattern control(R"([\x00-\x1f])");
    static const Pattern micro("^(µ|μ)");
    return label.empty() ? "unit" : micro.replace(control.replace(label, " "), "u");
}

/// The size of a voxel. TIFF holds its inverse as a ratio of 32-bit numbers, so an extreme one takes a larger
/// or a smaller unit.
struct Voxel {
    explicit Voxel(const Scenario& scenario) : unit(imagej_unit(scenario.units.length)) {
        const Grid grid = grid_of(scenario);
        const double digits = std::log10(grid.spacing(0));
        const int power = std::abs(digits) < 6 ? 0 : 3 * static_cast<int>(std::lround(digits / 3));
        for (int axis = 0; axis < 3; ++axis)
            sides.at(axis) = grid.spacing(axis < grid.axes ? axis : 0) / std::pow(10, power);
        if (power != 0)
            unit = unit == "m" && power == -9   ? "nm"
                   : unit == "m" && power == -6 ? "um"
                                                : fmt::format("1e{} {}", power, unit);
    }

    std::string unit;
    std::array<double, 3> sides{};
};

/// From a count of images, ImageJ takes it that no tags lie between the pages. Such pages have no names, so
/// their times are listed here.
std::string stack_description(const Scenario& scenario, const Voxel& voxel, const std::vector<double>& times,
                              bool is_contiguous) {
    const std::size_t planes = grid_of(scenario).size[2];
    std::string text = "ImageJ=1.11a\n";
    if (is_contiguous)
        text += fmt::format("images={}\ntimes={}\n", planes * times.size(), fmt::join(times, " "));
    text += fmt::format("slices={}\nframes={}\nhyperstack=true\nunit={}\n", planes, times.size(), voxel.unit);
    if (scenario.size.size() == 3) text += fmt::format("spacing={}\n", voxel.sides[2]);
    if (times.size() < 2) return text;
    const double gap = times[1] - times[0];
    const auto is_uneven = [&](double a, double b) { return std::abs(b - a - gap) > 1e-9 * gap; };
    if (std::ranges::adjacent_find(times, is_uneven) == times.end())
        text += fmt::format("finterval={}\ntunit={}\n", gap, imagej_unit(scenario.units.time));
    return text;
}

/// Returns the place in the file after its pixels, or 0 on failure. With `tags_first`, they end the file.
std::uint64_t write_page(TIFF* tiff, const Size3& size, const Voxel& voxel, std::span<float> pixels,
                         bool tags_first) {
    const auto height = static_cast<std::uint32_t>(size[1]);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(size[0]));
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 1 / voxel.sides[0]);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 1 / voxel.sides[1]);
    if (tags_first && (TIFFWriteCheck(tiff, 0, "write_page") == 0 || TIFFCheckpointDirectory(tiff) == 0))
        return 0;
    if (TIFFWriteEncodedStrip(tiff, 0, pixels.data(), static_cast<tmsize_t>(pixels.size_bytes())) < 0)
        return 0;
    const std::uint64_t end = TIFFGetStrileOffset(tiff, 0) + pixels.size_bytes();
    return TIFFWriteDirectory(tiff) != 0 ? end : 0;
}

}  // namespace

void write_tiff(const std::filesystem::path& path, const TimeSeries& series, std::uint64_t most_bytes) {
    std::shared_ptr<const Snapshot> snapshot = series.read(0);
    const Grid grid = grid_of(snapshot->scenario);
    const Voxel voxel(snapshot->scenario);
    const std::size_t plane = grid.size[0] * grid.size[1];
    const std::uint64_t page_bytes = sizeof(float) * plane + 512;
    const bool is_big = page_bytes > most_bytes;  // Only BigTIFF can hold even one page.
    const bool is_contiguous = !is_big && page_bytes * grid.size[2] * series.times.size() > most_bytes;
    write_file(path, [&](OutputFile& file) {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> quiet(TIFFOpenOptionsAlloc(),
                                                                                     TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(
            quiet.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(
            TIFFOpenExt(file.path().string().c_str(), is_big ? "w8" : "w", quiet.get()), TIFFClose);
        if (!tiff) file.fail();
        TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION,
                     stack_description(snapshot->scenario, voxel, series.times, is_contiguous).c_str());
        std::uint64_t end = 0;
        for (std::size_t i = 0; i < series.times.size(); ++i) {
            if (i > 0) snapshot = series.read(i);
            std::vector<float> pixels = std::visit(
                [](const auto& values) { return std::vector<float>(values.begin(), values.end()); },
                array_on_show(*snapshot).numbers());
            for (std::size_t z = 0; z < grid.size[2]; ++z) {
                const std::span<float> page = std::span(pixels).subspan(z * plane, plane);
                if (is_contiguous && end > 0) {
                    file.write(Piece{end, std::as_bytes(page)});
                    end += page.size_bytes();
                    continue;
                }
                TIFFSetField(tiff.get(), TIFFTAG_PAGENAME, fmt::format("t = {}", series.times[i]).c_str());
                end = write_page(tiff.get(), grid.size, voxel, page, is_contiguous);
                if (end == 0) file.fail();
            }
        }
    });
}

}  // namespace spinodal

#include "engine/io/results/colormap.hpp"
#include "engine/support/system/parallel.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace spinodal {
namespace {

constexpr Rgb opaque = 0xff000000;

/// Nine colours at equal steps of each map. Viridis and magma are by Nathaniel Smith, Stéfan van der Walt
/// and Eric Firing; cividis is by Jamie Nuñez, Christopher Anderton and Ryan Renslow. Blue-red and grey
/// take equal steps of CIE lightness.
const std::map<std::string, std::array<Rgb, 9>> anchors{
    {"viridis", {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}},
    {"magma", {0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf}},
    {"cividis", {0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958, 0xfee838}},
    {"blue-red", {0x12407f, 0x2f6fb4, 0x6a9dd4, 0xb0c9e6, 0xf4f3f1, 0xecbcab, 0xdc816a, 0xb8453a, 0x7f1420}},
    {"grey", {0x000000, 0x212121, 0x3b3b3b, 0x585858, 0x777777, 0x979797, 0xb9b9b9, 0xdbdbdb, 0xffffff}}};

}  // namespace

Palette palette(const std::string& name) {
    const auto& colours = anchors.at(name);
    Palette table{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        const double place = static_cast<double>(i * (colours.size() - 1)) / (table.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(place), colours.size() - 2);
        table.at(i) = opaque;
        for (const int shift : {0, 8, 16}) {
            const double level =
                std::lerp(colours.at(below) >> shift & 0xff, colours.at(below + 1) >> shift & 0xff,
                          place - static_cast<double>(below));
            table.at(i) |= static_cast<Rgb>(std::lround(level)) << shift;
        }
    }
    return table;
}

Image colour(const Picture& picture, const Palette& palette, Range range) {
    Image image{picture.width, picture.height, zeros<std::vector<Rgb>>(picture.values.size())};
    const auto colours = static_cast<double>(palette.size());
    const auto colour_of = [&](double value) -> Rgb {
        if (std::isnan(value)) return ~opaque;
        if (picture.is_composite) return opaque | static_cast<Rgb>(value);
        const double place = range.width() > 0 ? (value - range.low) / range.width() : 0.5;
        return palette.at(static_cast<std::size_t>(std::clamp(place * colours, 0.0, colours - 1)));
    };
    in_parallel(image.pixels.size(), 1 << 18, [&](std::size_t first, std::size_t end) {
        std::ranges::transform(std::span(picture.values).subspan(first, end - first), &image.pixels[first],
                               colour_of);
    });
    return image;
}

}  // namespace spinodal

#include "engine/io/colormap.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace spinodal {
namespace {

/// Nine colours at equal steps of each map. Viridis and magma are by Nathaniel Smith, Stéfan van der Walt
/// and Eric Firing; cividis is by Jamie Nuñez, Christopher Anderton and Ryan Renslow. Blue-red and grey
/// take equal steps of CIE lightness.
const std::map<std::string, std::array<QRgb, 9>> anchors{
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
        const auto mix = [&](int (*channel)(QRgb)) {
            const double share = place - static_cast<double>(below);
            return qRound(std::lerp(channel(colours.at(below)), channel(colours.at(below + 1)), share));
        };
        table.at(i) = qRgb(mix(qRed), mix(qGreen), mix(qBlue));
    }
    return table;
}

QImage colour(const Picture& picture, const Palette& palette, Range range) {
    const bool has_holes =
        std::ranges::any_of(picture.values, [](double value) { return std::isnan(value); });
    QImage image(picture.width, picture.height, has_holes ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    if (image.isNull()) throw std::bad_alloc();
    const auto colours = static_cast<double>(palette.size());
    std::transform(
        picture.values.begin(), picture.values.end(), reinterpret_cast<QRgb*>(image.bits()),
        [&](double value) -> QRgb {
            if (std::isnan(value)) return qRgba(255, 255, 255, 0);
            if (picture.is_composite) return qRgb(0, 0, 0) | static_cast<QRgb>(value);
            const double place = range.width() > 0 ? (value - range.low) / range.width() : 0.5;
            return palette.at(static_cast<std::size_t>(std::clamp(place * colours, 0.0, colours - 1)));
        });
    return image;
}

}  // namespace spinodal

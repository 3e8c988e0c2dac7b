#pragma once

#include <QImage>
#include <array>
#include <string>

#include "engine/analysis/section.hpp"

namespace spinodal {

/// A range of values, low to high.
struct Range {
    double low = 0;
    double high = 1;

    double width() const { return high - low; }
    bool operator==(const Range&) const = default;
};

using Palette = std::array<QRgb, 256>;

/// One of the choices of `view.colormap`.
Palette palette(const std::string& name);

/// One pixel per value. The range is cut into equal parts, one per colour, as in the views' shader;
/// a range of no width gives the middle colour.
QImage colour(const Picture& picture, const Palette& palette, Range range);

}  // namespace spinodal

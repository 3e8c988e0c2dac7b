#pragma once

#include <array>
#include <string>

#include "engine/analysis/section.hpp"
#include "engine/io/results/image.hpp"

namespace spinodal {

using Palette = std::array<Rgb, 256>;

/// One of the choices of `view.colormap`.
Palette palette(const std::string& name);

/// One pixel per value. The range is cut into equal parts, one per colour, as in the views' shader;
/// a range of no width gives the middle colour. NaN is transparent.
Image colour(const Picture& picture, const Palette& palette, Range range);

}  // namespace spinodal

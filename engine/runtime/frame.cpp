#include "engine/runtime/frame.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {

Region Viewport::region(std::array<int, 2> points) const {
    // A picture this small is taken whole, so that panning never shows an edge.
    constexpr double small = 1024;
    constexpr double margin = 2;
    Region region;
    if (pixels[0] <= 0 || pixels[1] <= 0) return region;
    for (int axis = 0; axis < 2; ++axis) {
        const double n = points.at(axis);
        const double pixels_per_point = std::min(1.0, pixels.at(axis) / (extent.at(axis) * n));
        double first = std::floor(start.at(axis) * n) - margin;
        double span = std::ceil(extent.at(axis) * n) + 1 + 2 * margin;
        if (span >= n || n * pixels_per_point <= small) {
            first = 0;
            span = n;
        }
        region.start.at(axis) = static_cast<int>(first - n * std::floor(first / n));
        region.span.at(axis) = static_cast<int>(span);
        region.pixels.at(axis) = static_cast<int>(std::min(span, std::ceil(span * pixels_per_point)));
    }
    return region;
}

Region Viewport::volume(const Grid& grid, int most) const {
    if (pixels[0] <= 0 || pixels[1] <= 0 || grid.axes < 3) return {};
    const std::size_t longest = std::min(most, std::max(pixels[0], pixels[1]));
    // A whole number of points to a voxel, or nearly, which keeps surfaces even.
    const auto voxels = [&](std::size_t n) { return static_cast<int>(n / ((n + longest - 1) / longest)); };
    return {.pixels = {voxels(grid.size[0]), voxels(grid.size[1])}, .layers = voxels(grid.size[2])};
}

}  // namespace spinodal

#pragma once

#include <span>

#include "engine/io/raster/raster.hpp"

namespace spinodal {

/// Some planes across one axis; by default all.
struct Planes {
    int axis = -1;
    std::size_t first = 0;
    std::size_t count = 0;
};

/// `box` is the first point and then the size along each axis. That of a stack may leave out z.
/// Throws an InputError where it does not lie within the raster.
Raster cropped(const Raster& raster, std::span<const std::int64_t> box);

/// These two leave NaN out of their means, and a point that is mostly NaN stays so.

/// By a Gaussian with that deviation, in points.
Raster blurred(Raster raster, double deviation);
/// Edge to edge: by the mean over each new point's extent where it shrinks, and linearly where it grows.
Raster resized(Raster raster, const Raster::Size& size, const Planes& only = {});

}  // namespace spinodal

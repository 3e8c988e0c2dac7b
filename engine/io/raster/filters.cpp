#include "engine/io/raster/filters.hpp"
#include "engine/support/system/parallel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace spinodal {
namespace {

Raster without_values(const Raster& raster) {
    return {raster.axes,    raster.size,       {}, raster.is_grey, raster.calibration,
            raster.warning, raster.grey_levels};
}

/// Each new point along the axis is a weighted mean of the old ones within `reach` of its centre. Distances
/// are in old points.
Raster filtered(const Raster& raster, int axis, std::size_t points, double reach,
                const std::function<double(double)>& weight, const Planes& only = {}) {
    const std::size_t old = raster.size.at(axis);
    const std::size_t stride = axis == 0 ? 1 : raster.size[0] * (axis == 1 ? 1 : raster.size[1]);
    Raster result = without_values(raster);
    const Planes kept = only.axis == axis ? only : Planes{axis, 0, points};
    result.size.at(axis) = kept.count;
    result.values = zeros<std::vector<double>>(result.count());
    const auto fill = [&](std::size_t point) {
        const double centre = (static_cast<double>(kept.first + point) + 0.5) * static_cast<double>(old) /
                                  static_cast<double>(points) -
                              0.5;
        const auto first = static_cast<std::size_t>(std::max(0.0, std::ceil(centre - reach)));
        std::vector<double> weights;
        for (std::size_t i = first; i < old && static_cast<double>(i) <= centre + reach; ++i)
            weights.push_back(weight(std::abs(static_cast<double>(i) - centre)));
        for (std::size_t line = 0; line < raster.count() / old; ++line) {
            const std::size_t from = (line / stride * old + first) * stride + line % stride;
            double sum = 0;
            double known = 0;
            double missing = 0;
            for (std::size_t i = 0; i < weights.size(); ++i) {
                const double value = raster.values[from + i * stride];
                (std::isnan(value) ? missing : known) += weights[i];
                if (!std::isnan(value)) sum += weights[i] * value;
            }
            result.values[(line / stride * kept.count + point) * stride + line % stride] =
                known >= missing ? sum / known : NAN;
        }
    };
    in_parallel(kept.count, std::max<std::size_t>(32, (old << 16) / raster.count()),
                [&](std::size_t point, std::size_t end) {
                    for (; point < end; ++point) fill(point);
                });
    return result;
}

}  // namespace

Raster cropped(const Raster& raster, std::span<const std::int64_t> box) {
    const std::size_t axes = box.size() / 2;
    if (box.size() % 2 != 0 || axes > 3 || std::ssize(box) < 2 * std::min(2, raster.axes)) {
        throw InputError("crop is [x, y, width, height], or [x, y, z, width, height, depth] for a stack");
    }
    Raster::Size start{};
    Raster result = without_values(raster);
    for (std::size_t axis = 0; axis < axes; ++axis) {
        const auto all = static_cast<std::int64_t>(raster.size.at(axis));
        if (box[axis] < 0 || box[axes + axis] < 1 || box[axes + axis] > all - box[axis])
            throw InputError(fmt::format("crop is empty or reaches beyond its {} points along {}",
                                         raster.size_text(), "xyz"[axis]));
        start.at(axis) = box[axis];
        result.size.at(axis) = box[axes + axis];
    }
    for (std::size_t z = 0; z < result.size[2]; ++z) {
        for (std::size_t y = 0; y < result.size[1]; ++y) {
            const double* row =
                &raster.values[((start[2] + z) * raster.size[1] + start[1] + y) * raster.size[0] + start[0]];
            result.values.insert(result.values.end(), row, row + result.size[0]);
        }
    }
    return result;
}

Raster blurred(Raster raster, double deviation) {
    for (int axis = 0; axis < raster.axes && deviation > 0; ++axis) {
        raster = filtered(raster, axis, raster.size.at(axis), 3 * deviation,
                          [&](double distance) { return std::exp(-std::pow(distance / deviation, 2) / 2); });
    }
    return raster;
}

Raster resized(Raster raster, const Raster::Size& size, const Planes& only) {
    for (int axis = 0; axis < 3; ++axis) {
        if (size.at(axis) == raster.size.at(axis) && (axis != only.axis || only.count == size.at(axis)))
            continue;
        const double reach = (1 + std::max(1.0, static_cast<double>(raster.size.at(axis)) /
                                                    static_cast<double>(size.at(axis)))) /
                             2;
        raster = filtered(
            raster, axis, size.at(axis), reach,
            [&](double distance) { return std::clamp(reach - distance, 0.0, 1.0); }, only);
    }
    return raster;
}

}  // namespace spinodal

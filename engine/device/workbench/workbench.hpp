#pragma once

#include <cmath>
#include <memory>

#include "engine/device/compute/device.hpp"
#include "engine/device/fft/transform.hpp"
#include "engine/device/workbench/variant.hpp"
#include "engine/run/study/progress.hpp"

namespace spinodal {

class Context;

/// A batch of 1D transforms to time.
struct Contest {
    static constexpr std::int64_t least_size = 8;
    static constexpr std::int64_t most_size = 1 << 24;
    static constexpr std::int64_t most_points = 1 << 27;
    /// In the order of Transform::Type.
    static constexpr std::array<const char*, 3> types{"c2c", "r2c", "c2r"};

    std::int64_t size = 1024;
    std::optional<std::int64_t> batch;  ///< By default enough to outgrow the device's caches.
    Transform::Type type = Transform::Type::c2c;
    Precision precision = Precision::fp64;

    /// Throws an InputError where it is out of bounds, or too much for the device.
    Transform transform_on(const Device& device) const;
};

/// How one variant did. Its figures are NaN where it did not run.
struct Standing {
    Variant variant;
    double microseconds = NAN;          ///< For the whole batch.
    double gigabytes_per_second = NAN;  ///< The input and the output, once each.
    double error = NAN;
    std::string reason = {};  ///< Why it did not run, or does not count.
};

struct Standings {
    Transform transform;
    std::string device;
    std::vector<Standing> rows = {};

    const char* type() const { return Contest::types.at(static_cast<std::size_t>(transform.type)); }
    const char* precision() const { return transform.precision == Precision::fp32 ? "single" : "double"; }
    /// "1024 points, a batch of 16, c2c, single precision, on …".
    std::string title() const;
    /// The fastest transform that is right; null where there is none.
    const Standing* winner() const;
};

/// Checks and times every variant. When it is stopped, it returns those that are done.
Standings run_contest(const std::shared_ptr<Context>& context, const Contest& contest,
                      const Observer& observer);

}  // namespace spinodal

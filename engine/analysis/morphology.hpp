#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/analysis/section.hpp"
#include "engine/device/shapes/device_field.hpp"

namespace spinodal {

/// One field on the host, as [z][y][x], with NaN outside a mask.
struct FieldValues {
    Grid grid;
    std::vector<double> values;
    double time = 0;

    /// Interpolated linearly, at a place in the coordinates of the grid.
    double at(const std::array<double, 3>& place) const;
};

struct Histogram {
    Range range;
    std::vector<double> counts;  ///< In equal bins.
};

/// Over the range, or else between the extremes. NaN is left out.
Histogram histogram_of(const Distribution& values, std::size_t bins, std::optional<Range> given = {});

/// That of a ball, a disc or a segment.
double radius_of(double volume, int axes);

/// The pieces of one phase. Points belong together where they share a face, across periodic edges too.
struct Droplets {
    double threshold = 0;
    bool above = true;            ///< The phase lies above the threshold.
    double fraction = 0;          ///< Its share of the domain.
    std::vector<double> volumes;  ///< Largest first; areas in 2D.
    std::vector<double> radii;    ///< Of balls, discs or segments of those volumes.
    std::size_t wrapping = 0;  ///< The pieces that join up with themselves round the box, and are not listed.
    bool is_uniform = false;   ///< There are no two phases to tell apart.

    /// A sentence about those; empty where there are none.
    std::string wrapping_note() const;
    double mean_radius() const;
    Histogram size_distribution() const;
};

/// `phase` is "high", "low", or "minority". By default the threshold lies midway between the means of the
/// phases. A field that is uniform to round-off has no droplets.
Droplets find_droplets(const DeviceField& field, std::optional<double> threshold, const std::string& phase);
/// The same without any pieces, and then their count alone.
Droplets split_phases(const DeviceField& field, std::optional<double> threshold, const std::string& phase);
std::size_t count_droplets(const DeviceField& field, const Droplets& phases);

}  // namespace spinodal

#pragma once

namespace spinodal {

/// A range of values, low to high.
struct Range {
    double low = 0;
    double high = 1;

    double width() const { return high - low; }
    double fraction_at(double value) const { return width() != 0 ? (value - low) / width() : 0.5; }
    bool operator==(const Range&) const = default;
};

}  // namespace spinodal

#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "engine/model/formula/range.hpp"

namespace spinodal {

/// Some values, wherever they are kept.
class Distribution {
public:
    /// Of the finite ones.
    struct Tally {
        std::array<double, 2> counts{};  ///< Above each of two levels.
        std::array<double, 2> sums{};
        double least = INFINITY;
        double largest = -INFINITY;
        bool has_infinity = false;
    };

    virtual ~Distribution() = default;
    virtual Tally tally(std::array<double, 2> levels) const = 0;
    /// In equal bins. The first and the last also take what lies beyond them, and NaN is left out.
    virtual std::vector<double> counts(Range range, std::size_t bins) const = 0;
};

class HostValues : public Distribution {
public:
    explicit HostValues(std::span<const double> values) : values_(values) {}
    Tally tally(std::array<double, 2> levels) const override;
    std::vector<double> counts(Range range, std::size_t bins) const override;

private:
    std::span<const double> values_;
};

/// A level that lies midway between the means of the values below and above it (Ridler and Calvard, 1978). Of
/// several such levels it takes one between two phases, however rare one of them is, and not one within the
/// noise of the other. Only finite values count.
double two_phase_threshold(const Distribution& values);
inline double two_phase_threshold(std::span<const double> values) {
    return two_phase_threshold(HostValues(values));
}

}  // namespace spinodal

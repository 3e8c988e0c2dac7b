#pragma once

#include <cmath>

#include "engine/analysis/section.hpp"

namespace spinodal {

/// A drag of a span along an axis: of the end that it starts near, of the whole from within, or else of a new
/// span.
class SpanDrag {
public:
    SpanDrag(Range span, double start, double reach) : span_(span), start_(start) {
        const bool nearer_low = std::abs(start - span.low) < std::abs(start - span.high);
        const bool at_end = std::abs(start - (nearer_low ? span.low : span.high)) <= reach;
        slides_ = !at_end && start > span.low && start < span.high;
        if (at_end) start_ = nearer_low ? span.high : span.low;
    }

    Range to(double place) const {
        if (slides_) return {span_.low + place - start_, span_.high + place - start_};
        return {std::min(start_, place), std::max(start_, place)};
    }

private:
    Range span_;
    double start_;  ///< Or the end that stays.
    bool slides_ = false;
};

}  // namespace spinodal

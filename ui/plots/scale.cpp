#include "ui/plots/scale.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {

bool Scale::takes(double value) const {
    constexpr double largest = 1e300;  // The width of the axis must be finite too.
    return std::abs(value) < largest && (!axis_.log || value > 0);
}

double Scale::place(double value) const {
    return axis_.log ? std::log10(value) : value;
}

bool Scale::shows(double value) const {
    return takes(value) && value >= axis_.low.value_or(value) && value <= axis_.high.value_or(value);
}

void Scale::include(double value) {
    const double at = place(value);
    seen_ = seen_ ? Range{std::min(seen_->low, at), std::max(seen_->high, at)} : Range{at, at};
}

Range Scale::ends() const {
    const auto given = [&](std::optional<double> end) {
        return end && takes(*end) ? std::optional(place(*end)) : std::nullopt;
    };
    const std::optional<double> low = given(axis_.low);
    const std::optional<double> high = given(axis_.high);
    const Range whole = round_ends();
    const Range wanted{low.value_or(whole.low), high.value_or(whole.high)};
    if (wanted.width() > 0) return wanted;
    return low ? Range{*low, *low + whole.width()} : Range{wanted.high - whole.width(), wanted.high};
}

Range Scale::round_ends() const {
    Range range = seen_.value_or(Range{});
    if (axis_.log) range.low = std::max(range.low, range.high - axis_.decades);
    const double size = std::max(std::abs(range.low), std::abs(range.high));
    if (range.width() <= 1e-10 * (axis_.log ? 1 : size) || range.width() < 1e-290) {
        const double spare = axis_.log ? 0.5 : size / 20;
        range = spare < 1e-290 ? Range{} : Range{range.low - spare, range.high + spare};
    }
    const double step = tick_step(range, 20);
    return {std::floor(range.low / step + 1e-9) * step, std::ceil(range.high / step - 1e-9) * step};
}

double Scale::value_at(double share) const {
    const double at = std::lerp(ends().low, ends().high, share);
    return axis_.log ? std::pow(10, at) : at;
}

std::vector<Tick> Scale::ticks(int parts) const {
    if (!seen_ && !(axis_.low && axis_.high)) return {};
    std::vector<Tick> all = axis_.log ? log_ticks(ends(), parts) : linear_ticks(ends(), parts);
    for (Tick& tick : all) tick.value = std::clamp(ends().fraction_at(tick.value), 0.0, 1.0);
    return all;
}

}  // namespace spinodal

#include "engine/run/study/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/device/compute/context.hpp"

namespace spinodal {

void tell_notices(Context& context, const Observer& observer) {
    for (const std::string& notice : context.take_notices()) observer.message("Note: " + notice);
}

double WorkGauge::share(double seconds, double time) {
    const double covered = time - start_;
    if (covered <= 0 || time >= end_) return time >= end_ ? 1 : 0;
    if (readings_.empty() || seconds > 1.02 * readings_.back().first)
        readings_.emplace_back(seconds, covered);
    const auto [then, covered_then] =
        *std::ranges::lower_bound(readings_, seconds / 2, {}, &std::pair<double, double>::first);
    const double power =
        covered > covered_then ? std::log(seconds / then) / std::log(covered / covered_then) : 1;
    return std::pow(covered / (end_ - start_), std::clamp(power, 0.2, 1.0));
}

std::string time_left_text(double seconds, double share, bool is_rough) {
    if (seconds < 0.5 || !(share > 0 && share < 1)) return {};
    const double left = seconds * (1 - share) / share;
    const auto [unit, name] = left < 100    ? std::pair(1, "s")
                              : left < 6000 ? std::pair(60, "min")
                                            : std::pair(3600, "h");
    const double count = left / unit;
    // Most guesses at a run's work are right within a factor of two.
    if (is_rough)
        return fmt::format("{:.0f} to {:.0f} {} left", std::floor(count / 2), std::ceil(count * 2), name);
    return unit == 3600 ? fmt::format("about {:.3g} h left", count)
                        : fmt::format("about {:.0f} {} left", unit == 1 ? std::ceil(count) : count, name);
}

}  // namespace spinodal

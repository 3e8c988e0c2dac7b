#include "engine/run/live/pacer.hpp"

#include <cmath>

namespace spinodal {

void Pacer::begin_frame(double elapsed, std::optional<double> dt, std::optional<double> speed) {
    // A run that fell behind does not race to catch up.
    allowance_ =
        speed ? std::min(allowance_ + *speed * elapsed, dt.value_or(0) + 2 * *speed * interval_) : INFINITY;
    dt_ = dt;
    taken_ = 0;
    held_back_ = steps_due() == 0;
}

std::int64_t Pacer::steps_due() const {
    const double granted = dt_ ? std::floor(allowance_ / *dt_) : allowance_ > 0 ? 1 : 0;
    return static_cast<std::int64_t>(std::max(0.0, std::min(granted, std::round(affordable_) - taken_)));
}

void Pacer::spend(std::int64_t steps, double simulated) {
    taken_ += static_cast<double>(steps);
    allowance_ -= simulated;
    held_back_ = steps_due() == 0 && taken_ < std::round(affordable_);
}

void Pacer::end_frame(double seconds) {
    if (taken_ > 0)
        affordable_ =
            std::clamp(taken_ * interval_ / seconds, std::max(1.0, affordable_ / 2), affordable_ * 2);
    taken_ = 0;
}

}  // namespace spinodal

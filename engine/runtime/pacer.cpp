#include "engine/runtime/pacer.hpp"

#include <algorithm>
#include <cmath>

namespace spinodal {

std::int64_t Pacer::begin_frame(double elapsed, double dt, std::optional<double> speed) {
    double steps = std::round(affordable_);
    if (speed) {
        // A run that fell behind does not race to catch up.
        allowance_ = std::min(std::max(allowance_, 0.0) + *speed * elapsed, dt + 2 * *speed * interval_);
        steps = std::min(steps, allowance_ / dt);
    }
    held_back_ = steps < std::round(affordable_);
    return static_cast<std::int64_t>(steps);
}

void Pacer::end_frame(std::int64_t steps, double simulated, double seconds) {
    allowance_ -= simulated;
    if (steps <= 0) return;
    const double fitting = static_cast<double>(steps) * interval_ / seconds;
    affordable_ = std::clamp(fitting, std::max(1.0, affordable_ / 2), affordable_ * 2);
}

}  // namespace spinodal

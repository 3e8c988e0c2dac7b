#include "engine/solver/stepping/step_clock.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/device/compute/archive.hpp"

namespace spinodal {

void StepClock::set_dt(double dt) {
    if (dt == dt_ && adaptive_time_ == 0) return;
    anchor_ = time();
    since_anchor_ = 0;
    adaptive_time_ = 0;
    dt_ = dt;
}

void StepClock::take(double dt, std::optional<double> lands_on) {
    adaptive_time_ += dt;
    last_dt_ = dt;
    ++step_;
    if (!lands_on) return;
    anchor_ = *lands_on;
    since_anchor_ = 0;
    adaptive_time_ = 0;
}

StepClock::Stride StepClock::advance(std::int64_t most, double stop) {
    // In steps. An infinite stop makes `left` infinite and `lands` false.
    const double distance = (stop - anchor_) / dt_;
    const double round_off = 1e-9 + 8 * std::numeric_limits<double>::epsilon() * stop / dt_;
    const bool lands = std::abs(distance - std::round(distance)) <= round_off;
    const double left =
        (lands ? std::round(distance) : std::floor(distance)) - static_cast<double>(since_anchor_);

    Stride stride{1, stop - time()};
    if (left >= 1) stride = {static_cast<std::int64_t>(std::min(left, static_cast<double>(most))), dt_};
    since_anchor_ += stride.steps;
    step_ += stride.steps;
    last_dt_ = stride.dt;
    if (left < 1 || (lands && static_cast<double>(stride.steps) == left)) {
        anchor_ = stop;
        since_anchor_ = 0;
    }
    return stride;
}

void StepClock::exchange(const Archive& archive) {
    archive("anchor", anchor_);
    archive("steps_since_anchor", since_anchor_);
    archive("adaptive_time", adaptive_time_);
    archive("step", step_);
    archive("dt", dt_);
    archive("last_dt", last_dt_);
}

}  // namespace spinodal

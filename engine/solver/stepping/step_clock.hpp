#pragma once

#include <cstdint>
#include <optional>

namespace spinodal {

class Archive;

/// Counts steps. With fixed ones the time is an anchor plus a whole number of steps, so it gathers no
/// round-off and does not depend on how steps are grouped. Adaptive ones add up apart from the anchor, so
/// that short ones still count at a late time.
class StepClock {
public:
    struct Stride {
        std::int64_t steps;
        double dt;
    };

    StepClock() = default;
    StepClock(double time, std::int64_t step) : anchor_(time), step_(step) {}

    double time() const { return anchor_ + elapsed(); }
    double time_to(double stop) const { return stop - anchor_ - elapsed(); }
    std::int64_t step() const { return step_; }
    double dt() const { return dt_; }
    /// The size of the latest step; 0 before the first.
    double last_dt() const { return last_dt_; }

    void set_dt(double dt);

    /// Moves on by up to `most` equal steps, but not past `stop`, which it hits exactly: by a whole step
    /// where that is right to round-off, else by a shorter one.
    Stride advance(std::int64_t most, double stop);

    /// One step of any size, perhaps to a time that is then exact.
    void take(double dt, std::optional<double> lands_on);

    void exchange(const Archive& archive);

private:
    double elapsed() const { return adaptive_time_ + static_cast<double>(since_anchor_) * dt_; }

    double adaptive_time_ = 0;
    double anchor_ = 0;
    std::int64_t since_anchor_ = 0;
    std::int64_t step_ = 0;
    double dt_ = 1;
    double last_dt_ = 0;
};

}  // namespace spinodal

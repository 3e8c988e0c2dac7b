#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace spinodal {

/// Decides how far a live run goes between two frames: as many steps as fit into the frame's interval, and
/// no more simulated time than the speed limit allows. It only groups steps, and never changes one.
///
/// Fixed steps wait until the limit has granted all of their time. An adaptive step, whose length is not
/// known beforehand, is taken at once, and the run then leads the time on show.
class Pacer {
public:
    explicit Pacer(double interval = 1) : interval_(interval) {}

    /// Seconds from frame to frame.
    double interval() const { return interval_; }

    /// Starts a frame, `elapsed` seconds after the last one started. `dt` is the fixed step, if there is one.
    void begin_frame(double elapsed, std::optional<double> dt, std::optional<double> speed);
    /// The steps to take next; 0 once the frame has had its share.
    std::int64_t steps_due() const;
    void spend(std::int64_t steps, double simulated);
    void end_frame(double seconds);

    /// Whether the speed limit cut the latest frame short, so that the next should wait for its time.
    bool is_held_back() const { return held_back_; }

    /// The simulated time by which the run is ahead of what should be shown.
    double lead() const { return std::max(0.0, -allowance_); }
    void catch_up() { allowance_ = 0; }

private:
    double interval_;
    std::optional<double> dt_;
    double affordable_ = 1;  ///< Steps that fit into an interval.
    double allowance_ = 0;   ///< Simulated time that the speed limit has granted and the run has not used.
    double taken_ = 0;
    bool held_back_ = true;
};

}  // namespace spinodal

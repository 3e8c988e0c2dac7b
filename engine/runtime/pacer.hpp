#pragma once

#include <cstdint>
#include <optional>

namespace spinodal {

/// Decides how far a live run goes between two frames: as many steps as fit into the frame's interval, and
/// no more simulated time than the speed limit allows. It only groups steps, and never changes one.
class Pacer {
public:
    explicit Pacer(double interval = 1) : interval_(interval) {}

    /// Seconds from frame to frame.
    double interval() const { return interval_; }

    /// Whether the speed limit cut the latest frame short, so that the next should wait for its time.
    bool is_held_back() const { return held_back_; }

    /// Starts a frame, `elapsed` seconds after the last one started. Returns the steps of size dt to take.
    std::int64_t begin_frame(double elapsed, double dt, std::optional<double> speed);

    /// The frame took that many steps, over that much simulated time, in that many seconds.
    void end_frame(std::int64_t steps, double simulated, double seconds);

private:
    double interval_;
    bool held_back_ = true;
    double affordable_ = 1;  ///< Steps that fit into an interval.
    double allowance_ = 0;   ///< Simulated time that the speed limit has granted and the run has not used.
};

}  // namespace spinodal

#pragma once

#include "engine/run/simulation/row_schedule.hpp"
#include "engine/support/system/stopwatch.hpp"

namespace spinodal {

/// Groups steps so that the device is kept busy, and a signal is still answered at once.
class Batches {
public:
    static constexpr std::int64_t longest = 1'000'000;

    /// RowSchedule::advance() for at most about a fifth of a second, until the device is done.
    bool advance(RowSchedule& rows, Simulation& simulation, std::int64_t most = longest) {
        const Stopwatch watch;
        const std::int64_t first = simulation.clock().step();
        const bool row_due = rows.advance(simulation, std::min(steps_, most));
        if (!simulation.is_checked()) simulation.pipeline().queue().finish();
        const double affordable =
            0.2 / watch.seconds() * static_cast<double>(simulation.clock().step() - first);
        steps_ = std::llround(
            simulation.pipeline().communicator().least(std::clamp(affordable, 1.0, 1.0 * longest)));
        return row_due;
    }

private:
    std::int64_t steps_ = 1;
};

}  // namespace spinodal

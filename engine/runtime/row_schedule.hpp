#pragma once

#include "engine/runtime/simulation.hpp"

namespace spinodal {

/// Decides which steps get a row of the energy table: all of the first hundred, and then whenever the steps
/// or the time have grown by 2%, which is smooth on a log-time axis; output times and the end; and every step
/// where there are probes.
class RowSchedule {
public:
    /// Starts the count again, so that the response to a change is recorded closely.
    void restart(const StepClock& clock) {
        origin_ = clock;
        due_ = clock.step() + 1;
    }

    /// Runs ahead by up to `most` steps, or one adaptive step, and says whether they ended on a row, which is
    /// then checked.
    bool advance(Simulation& simulation, std::int64_t most) {
        constexpr std::int64_t longest_batch = 4096;  // Bounds the queue, and the replay after a blow-up.
        const StepClock& clock = simulation.clock();
        const bool adaptive = simulation.is_adaptive();
        simulation.run_ahead(std::min({most, due_ - clock.step(), adaptive ? 1 : longest_batch}));
        const double elapsed = clock.time() - origin_.time();
        const bool due = clock.step() >= due_ || (adaptive && elapsed >= due_time_);
        const bool row = due || simulation.at_output_time() || simulation.at_end();
        if (row || clock.step() - simulation.sample().step >= longest_batch) simulation.check();
        if (due) {
            const std::int64_t gap =
                simulation.scenario().probes.empty() ? (clock.step() - origin_.step()) / 50 : 0;
            due_ = clock.step() + std::max<std::int64_t>(1, gap);
            due_time_ = 1.02 * elapsed;
        }
        return row;
    }

private:
    StepClock origin_;
    std::int64_t due_ = 1;
    double due_time_ = 0;
};

}  // namespace spinodal

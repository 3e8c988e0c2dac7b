#pragma once

#include "engine/runtime/simulation.hpp"

namespace spinodal {

/// Decides which steps get a row of the energy table: all of the first hundred and then 2% apart, which is
/// smooth on a log-time axis; output times and the end; and every step where there are probes.
class RowSchedule {
public:
    /// Starts the count again, so that the response to a change is recorded closely.
    void restart(std::int64_t step) {
        origin_ = step;
        due_ = step + 1;
    }

    /// Runs ahead by up to `most` steps, and says whether they ended on a row, which is then checked.
    bool advance(Simulation& simulation, std::int64_t most) {
        constexpr std::int64_t longest_batch = 4096;  // Bounds the queue, and the replay after a blow-up.
        const StepClock& clock = simulation.clock();
        simulation.run_ahead(std::min({most, due_ - clock.step(), longest_batch}));
        const bool due = clock.step() >= due_;
        const bool row = due || simulation.at_output_time() || simulation.at_end();
        if (row || clock.step() - simulation.sample().step >= longest_batch) simulation.check();
        if (due)
            due_ +=
                simulation.scenario().probes.empty() ? std::max<std::int64_t>(1, (due_ - origin_) / 50) : 1;
        return row;
    }

private:
    std::int64_t origin_ = 0;
    std::int64_t due_ = 1;
};

}  // namespace spinodal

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

    /// Takes up to `most` steps, and says whether they ended on a row.
    bool advance(Simulation& simulation, std::int64_t most) {
        constexpr std::int64_t longest_batch = 4096;  // Bounds the queue, and the replay after a blow-up.
        const Sample& sample = simulation.sample();
        simulation.advance(std::min({most, due_ - sample.step, longest_batch}));
        if (sample.step < due_) return simulation.at_output_time() || simulation.at_end();
        due_ += sample.probes.empty() ? std::max<std::int64_t>(1, (due_ - origin_) / 50) : 1;
        return true;
    }

private:
    std::int64_t origin_ = 0;
    std::int64_t due_ = 1;
};

}  // namespace spinodal

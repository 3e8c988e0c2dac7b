#pragma once

#include "engine/run/simulation/simulation.hpp"

namespace spinodal {

/// Decides which steps get a row of the energy table: all of the first hundred, and then whenever the steps
/// or the time have grown by 2%, which is smooth on a log-time axis; output times and the end; and every step
/// where there are probes.
class RowSchedule {
public:
    /// Starts the count again, so that the response to a change is recorded closely.
    void restart(const StepClock& clock);

    /// Runs ahead by up to `most` steps, or one adaptive step, and says whether they ended on a row, which is
    /// then checked.
    bool advance(Simulation& simulation, std::int64_t most);

    /// The row of a checked state; nothing where it has one already and nothing has changed.
    std::optional<Row> record(Simulation& simulation, std::string change = {});
    /// The number of the latest row.
    std::int64_t latest() const { return latest_; }

    /// The snapshot of a checked state, with this schedule's part in it; and back.
    std::shared_ptr<Snapshot> keep(Simulation& simulation, bool with_fields);
    void restore(const Snapshot& snapshot);

private:
    void exchange(const Archive& archive);

    StepClock origin_;
    std::int64_t due_ = 1;
    double due_time_ = 0;
    std::int64_t latest_ = -1;
    std::int64_t recorded_step_ = -1;
    double recorded_time_ = 0;
};

}  // namespace spinodal

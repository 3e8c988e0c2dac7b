#pragma once

#include "engine/run/simulation/simulation.hpp"

namespace spinodal {

/// Does the events of a recording to a simulation again, each when that has reached its time. On the device
/// that made the recording, this gives the same run to the bit.
///
/// Each scenario gets the display's keys from a `view`.
class Replay {
public:
    struct Outcome {
        std::string change;                     ///< As a row records it.
        std::unique_ptr<Simulation> successor;  ///< Where the run goes on with other kernels.
    };

    /// For a simulation that has been through the `done` events already. Each scenario is read with the
    /// overrides. Throws an InputError where one of the remaining events cannot be repeated.
    explicit Replay(Recording recording, const Journal& done = {}, std::vector<std::string> overrides = {});

    const Recording& recording() const { return recording_; }

    /// The run at t = 0, where no event is done.
    std::unique_ptr<Simulation> start(const std::shared_ptr<Context>& context, const Scenario& view);

    /// The steps that the simulation may take before it must look for an event again.
    std::int64_t steps_allowed(const Simulation& simulation) const;
    bool is_due(const StepClock& clock) const;
    /// To a checked state.
    Outcome apply_next(Simulation& simulation, const std::shared_ptr<Context>& context, const Scenario& view);
    bool is_over(const StepClock& clock) const;

private:
    const Event* next() const {
        return next_ < recording_.events.size() ? recording_.events[next_].get() : nullptr;
    }
    Scenario scenario_of(const Event& event, const Scenario& view) const;

    Recording recording_;
    std::vector<std::string> overrides_;
    std::size_t next_ = 0;
};

}  // namespace spinodal

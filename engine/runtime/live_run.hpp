#pragma once

#include "engine/analysis/field_sampler.hpp"
#include "engine/analysis/morphology.hpp"
#include "engine/runtime/frame.hpp"
#include "engine/runtime/simulation.hpp"

namespace spinodal {

/// A simulation with the sampler that watches it. Making one builds the kernels that it starts with.
class LiveRun {
public:
    /// From t = 0, or else from the snapshot, with that one's scenario.
    LiveRun(const std::shared_ptr<Context>& context, const Scenario& scenario,
            const Snapshot* snapshot = nullptr, Tuning tuning = Tuning::if_repaid);

    Simulation& simulation() { return simulation_; }
    const Device& device() const { return simulation_.pipeline().context().device(); }

    /// Shows the field as it was `lead` before the run's time.
    /// A state that is not yet checked has no picture of its spectrum, and the last checked one's figures.
    void publish(const Watch& watch, double lead, FrameTarget& target);
    Capture capture(Quantity quantity, const Section& section, double lead = 0);
    /// The field that the view picks.
    FieldValues field_values() const;

private:
    Caption caption(Section section) const;
    /// The fields that long ago, or the quantity that is the subject. Sets the caption's range.
    const Buffer& prepare(double lead, Caption& caption);
    FieldSampler::Input input(Quantity quantity, const Buffer& prepared, const Caption& caption) const;
    void read_cursor(const Cursor& cursor, const Buffer& prepared, Caption& caption);

    Simulation simulation_;
    FieldSampler sampler_;
};

}  // namespace spinodal

#pragma once

#include "engine/analysis/field_sampler.hpp"
#include "engine/analysis/morphology.hpp"
#include "engine/run/live/frame.hpp"
#include "engine/run/live/shown_quantities.hpp"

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
    /// That of the field has the sections beside it, and the vectors.
    Capture capture(Quantity quantity, const Section& section, double lead = 0);
    /// The field that the view picks.
    FieldValues field_values() const {
        return simulation_.field_values(simulation_.scenario().shown_index());
    }

private:
    /// The caption, and the fields, as they were that long ago.
    std::pair<Caption, const Buffer&> look(const Section& section, double lead);
    /// What the pictures of a subject are made from, until the next call. Sets its range.
    FieldSampler::Input input(const Subject& subject, Range& range, const Buffer& fields,
                              const Caption& caption);
    FieldSampler::Input input(Quantity quantity, const Buffer& fields, Caption& caption);
    std::shared_ptr<const VectorPicture> read_vectors(Viewport viewport, const Buffer& fields,
                                                      const Caption& caption);
    void read_cursor(const Cursor& cursor, const FieldSampler::Input& shown, Caption& caption);

    Simulation simulation_;
    FieldSampler sampler_;
    ShownQuantities quantities_;
    std::shared_ptr<const VectorPicture> vectors_;
};

}  // namespace spinodal

#pragma once

#include "engine/analysis/field_sampler.hpp"
#include "engine/analysis/morphology.hpp"
#include "engine/run/live/frame.hpp"
#include "engine/run/live/shown_quantities.hpp"

namespace spinodal {

/// A simulation with the sampler that watches it. Making one builds the kernels that it starts with.
class LiveRun {
public:
    /// A run as it was `lead` before its time.
    struct Moment {
        LiveRun* run = nullptr;
        double lead = 0;
    };

    /// From t = 0, or else from the snapshot, with that one's scenario.
    LiveRun(const std::shared_ptr<Context>& context, const Scenario& scenario,
            const Snapshot* snapshot = nullptr, Tuning tuning = Tuning::if_repaid);
    explicit LiveRun(std::unique_ptr<Simulation> simulation);

    /// Replaces a run whose sparse family is short of slots by one with more, and says whether it did.
    static bool add_slots_if_short(std::unique_ptr<LiveRun>& run);

    Simulation& simulation() { return *simulation_; }
    const Device& device() const { return simulation_->pipeline().context().device(); }

    /// Shows the field as it was `lead` before the run's time, and its difference from any `reference`.
    /// A state that is not yet checked has no picture of its spectrum, and the last checked one's figures.
    void publish(const Watch& watch, double lead, Moment reference, FrameTarget& target);
    /// The difference needs a reference.
    Capture capture(const Shot& shot, double lead, Moment reference);
    Capture capture(const Shot& shot, double lead = 0) { return capture(shot, lead, {}); }
    /// The middle section at no more than so many pixels along a side.
    Picture glimpse(int pixels);
    /// A copy of the field that the view picks.
    DeviceField shown_field() const {
        return DeviceField(simulation_->pipeline(), simulation_->fields(),
                           simulation_->scenario().shown_index(), simulation_->clock().time())
            .copy();
    }

private:
    /// The caption, and the fields, as they were that long ago.
    std::pair<Caption, const Buffer&> look(const Section& section, double lead);
    Capture capture_view(const Shot& shot, double lead, Moment reference);
    /// What the pictures of a subject are made from, until the next call. Sets its range.
    FieldSampler::Input input(const Subject& subject, Range& range, const Buffer& fields,
                              const Caption& caption);
    FieldSampler::Input input(Quantity quantity, const Buffer& fields, Caption& caption);
    /// Of the first view, less that of the reference. Sets the caption's region and range for it.
    Picture difference(const Viewport& viewport, const Buffer& fields, Caption& caption, Moment reference);
    std::shared_ptr<const VectorPicture> read_vectors(Viewport viewport, const Buffer& fields,
                                                      const Caption& caption);
    void read_cursor(const Cursor& cursor, const FieldSampler::Input& shown, Caption& caption);

    std::unique_ptr<Simulation> simulation_;
    FieldSampler sampler_;
    ShownQuantities quantities_;
    std::shared_ptr<const VectorPicture> vectors_;
    std::optional<Buffer> difference_;
};

}  // namespace spinodal

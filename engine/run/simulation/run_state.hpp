#pragma once

#include "engine/run/simulation/solver.hpp"
#include "engine/run/starts/brush.hpp"

namespace spinodal {

std::vector<FieldRange> ranges(const Sample& sample);

/// Where a run is, and the last state that was measured and found good, to which it can go back.
class RunState {
public:
    explicit RunState(Solver& solver);

    Buffer state;
    Buffer fields;  ///< [field][z][y][x], with NaN outside a mask.
    StepClock clock;

    /// Of the present state and fields, with a survey. It works out the derived ones first.
    Measurement measure();
    /// Whether the argument of a logarithm lies below 0, by more than round-off.
    bool is_outside_domain(const Measurement& measured) const;
    /// Where the present state, with that measurement, does so, this takes the nearest one that does not.
    Measurement move_inside_domain(Measurement measured);
    /// Makes the present state, with that measurement, the good one.
    void accept(Measurement measured);
    void roll_back();
    /// Before a step from the good state: hands out the slots of a sparse family anew. Returns the largest
    /// claim that found no room, as a share of the largest of all.
    double regroup();

    std::int64_t unchecked_steps() const { return clock.step() - good_clock_.step(); }
    /// Of the good state, and of the one before it.
    const Measurement& good() const { return good_; }
    const Sample& earlier() const { return earlier_; }
    /// The good one with its survey. One that was accepted without must still be the latest that was
    /// measured.
    const Measurement& surveyed() const;
    /// Of the present state, once it has been measured; and of the good one.
    Observations observe() const { return solver_.meter->observe(solver_.derived->latest(state)); }
    Observations observe_good();

    /// Takes over the fields of another run. They are resampled spectrally, or from the nearest point where
    /// there is a mask or the walls differ. They are not measured yet.
    void resample_from(const RunState& other);
    /// Changes the fields, and leaves them unmeasured too.
    void paint(std::span<const Dab> dabs);

    /// After loading, the state is to be measured and accepted, with the iterations of good().
    void exchange(const Archive& archive);

private:
    Solver& solver_;
    Buffer good_state_;
    StepClock good_clock_;
    mutable Measurement good_;
    Sample earlier_;
};

}  // namespace spinodal

#pragma once

#include "engine/solver/problem/device_schedule.hpp"

namespace spinodal {

/// Works out the fields that a state does not hold as users see them, such as one that is solved for.
class DerivedFields {
public:
    DerivedFields(Space& space, const DeviceModel& model);

    bool exist() const { return !shown_.is_empty(); }
    /// The state with those fields filled in, which holds until the next call. Throws StepFailed.
    const Buffer& completed(const Buffer& state);
    /// The same without working them out again.
    const Buffer& latest(const Buffer& state) const { return exist() ? whole_ : state; }
    /// Makes a state from outside one that the equations can take: a velocity loses its divergence, and a
    /// derived field is dropped.
    void settle(Buffer& state);

private:
    DeviceSchedule shown_;
    DeviceSchedule settled_;
    Buffer whole_;
};

}  // namespace spinodal

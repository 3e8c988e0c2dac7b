#pragma once

#include <optional>

#include "engine/solver/problem/device_schedule.hpp"

namespace spinodal {

/// What happens to a state besides its rates: it is brought within its bounds, its updates are made, and its
/// nonlinear solves are brought up to date.
class AfterStep {
public:
    AfterStep(Space& space, const DeviceModel& model);

    /// For the result of a step from `before`. These two return a field whose solve has found no solution.
    std::optional<int> finish(Buffer& state, const Buffer& before);
    /// For a state from outside, which gets no updates.
    std::optional<int> settle(Buffer& state);

private:
    void bound(Buffer& state, const Buffer& before);
    std::optional<int> solve(Buffer& state);

    const DeviceModel& model_;
    DeviceSchedule bounded_;
    DeviceSchedule updated_;
    DeviceSchedule improved_;
    std::optional<StateAlgebra> algebra_;
    Buffer next_;
};

}  // namespace spinodal

#pragma once

#include "engine/solver/problem/device_schedule.hpp"

namespace spinodal {

/// Follows the least argument of the logarithms at each point, from one iterate of Newton's method to the
/// next. A correction that is tiny beside the field may still be large beside a dilute phase.
class LogarithmWatch {
public:
    struct Reading {
        double least = 0;   ///< Over the domain, as a share of its scale.
        double change = 0;  ///< The largest since the last look, as the logarithm of a ratio.
    };

    LogarithmWatch(Space& space, const DeviceModel& model);

    /// Arguments count as no less than that floor, for the change.
    Reading look(const Buffer& state, double floor);

private:
    DeviceSchedule arguments_;
    Buffer latest_;
    Buffer earlier_;
    Reduction compare_;
};

/// Moves a state that lies outside the domain of its logarithms towards the nearest one inside with the same
/// conserved means, by alternating projections. Each call does one of each.
class DomainProjection {
public:
    DomainProjection(Space& space, const DeviceModel& model);

    void operator()(Buffer& state);

private:
    DeviceSchedule schedule_;
    Buffer projected_;
};

}  // namespace spinodal

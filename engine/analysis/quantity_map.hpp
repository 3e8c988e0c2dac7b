#pragma once

#include "engine/analysis/section.hpp"
#include "engine/solver/problem/device_schedule.hpp"

namespace spinodal {

/// Works out any expression of a system in every cell, such as a chemical potential or one of output.fields.
class QuantityMap {
public:
    QuantityMap(Space& space, const DeviceModel& model);

    /// Puts that node of the system's graph, for those fields, at the start of values(), and returns its
    /// extremes. The first call for a node builds its kernels.
    Range work_out(const Buffer& fields, int node);
    const Buffer& values() const { return values_; }

private:
    Space& space_;
    const DeviceModel& model_;
    Buffer state_;
    Buffer values_;
    Reduction extremes_;
    std::map<int, DeviceSchedule> schedules_;
};

}  // namespace spinodal

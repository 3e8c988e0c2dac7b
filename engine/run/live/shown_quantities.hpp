#pragma once

#include "engine/run/simulation/simulation.hpp"

namespace spinodal {

/// Works out what the views show besides the fields. It has equations of its own, which hold those quantities
/// too, so that choosing another leaves the run alone.
class ShownQuantities {
public:
    /// The values in every cell, which hold until the next call, and their extremes.
    std::pair<const Buffer&, Range> work_out(Simulation& simulation, const Buffer& fields,
                                             const Subject& subject);

private:
    void follow(Simulation& simulation);

    Scenario scenario_;
    std::optional<DeviceModel> model_;
    std::optional<QuantityMap> map_;
};

}  // namespace spinodal

#pragma once

#include "engine/analysis/morphology.hpp"
#include "engine/run/study/progress.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {

/// What `spinodal analyze` says of any field. The threshold and the phase are as for find_droplets().
Json statistics(const DeviceField& field, std::optional<double> threshold, const std::string& phase,
                const Observer& observer);

/// The number, or null.
Json or_null(std::optional<double> value);

}  // namespace spinodal

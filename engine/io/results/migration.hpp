#pragma once

#include "engine/run/simulation/snapshot.hpp"

namespace spinodal {

inline constexpr int checkpoint_format = 2;

/// The settings with which a checkpoint's scenario means today what it meant in that format.
std::vector<std::string> migrating_overrides(std::string_view toml, int format);

/// Turns what a checkpoint of an earlier format holds into what one of today's would.
void migrate(Snapshot& snapshot, int format);

}  // namespace spinodal

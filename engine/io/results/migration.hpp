#pragma once

#include "engine/run/simulation/snapshot.hpp"

namespace spinodal {

inline constexpr int checkpoint_format = 2;

/// What lets a checkpoint's scenario mean today what it meant in its format.
struct Migration {
    Migration(std::string_view toml, int format);

    /// Turns the rest of the checkpoint into what one of today's would hold.
    void apply(Snapshot& snapshot) const;

    int format;
    /// The settings to read the scenario with.
    std::vector<std::string> overrides;
    /// Why the run must not go on as it is, if it must not.
    std::string fault;
};

}  // namespace spinodal

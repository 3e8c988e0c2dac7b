#pragma once

#include "engine/run/simulation/simulation.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {

/// The grid, the device and the methods of a run, in one line.
std::string methods_text(const Simulation& simulation);

struct RunSeconds {
    double wall = 0;
    double stepping = 0;               ///< A part of that,
    Communicator::Seconds exchanging;  ///< and a part of the stepping.
};

/// What summary.json says of a run that has ended, with the `error` that ended it, if any.
Json summary_of(const Simulation& simulation, const RunSeconds& seconds, const std::string& error);

}  // namespace spinodal

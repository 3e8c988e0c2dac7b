#pragma once

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// Fills in the defaults that depend on other keys, and puts lists into their usual form. It checks nothing.
void fill_defaults(Scenario& scenario);

/// Reads the files that it names, fills in the defaults, and checks the whole. Throws KeyError. Of an array
/// that fits the grid, each rank of a communicator reads only its own planes.
void complete(Scenario& scenario, const Communicator& communicator = {});

/// What a run calls the files of one of `output.fields`, without their endings.
std::string file_stem(const std::string& quantity);

}  // namespace spinodal

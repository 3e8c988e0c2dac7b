#pragma once

#include "engine/scenario/scenario.hpp"

namespace spinodal {

/// Reads the files that it names, fills in the defaults that depend on other keys, and checks the whole.
/// Throws KeyError.
void complete(Scenario& scenario);

/// What a run calls the files of one of `output.fields`, without their endings.
std::string file_stem(const std::string& quantity);

/// The choices for view.show.
std::vector<std::string> views_of(const Scenario& scenario);

}  // namespace spinodal

#pragma once

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// Keys, each with the text that is typed for it.
using Edits = std::vector<std::pair<std::string, std::string>>;

/// The scenario after those edits, complete, and with what follows from them: the box follows its axes, a
/// lost wall takes its settings along, and so on. Throws KeyError.
Scenario edited(const Scenario& scenario, const Edits& edits);

/// Without the term that a key or a field's table stands for, and the parameters that it alone used. Throws
/// a KeyError that names what still needs it.
Scenario without(const Scenario& scenario, const std::string& path);

/// The ends of a parameter's slider: its min and max, or else 0 and twice its value.
std::pair<double, double> slider_ends(const Parameter& parameter);

}  // namespace spinodal

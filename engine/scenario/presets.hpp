#pragma once

#include <string>
#include <vector>

namespace spinodal {

inline constexpr const char* default_preset = "spinodal";

/// The scenarios of resources/presets, by file name without its ending; the default comes first.
std::vector<std::string> preset_names();

const std::string& preset_text(const std::string& name);

}  // namespace spinodal

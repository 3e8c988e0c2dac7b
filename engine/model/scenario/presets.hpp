#pragma once

#include <string>
#include <vector>

namespace spinodal {

inline constexpr const char* default_preset = "spinodal";

/// The scenarios of resources/presets, by file name without its ending; the default comes first.
std::vector<std::string> preset_names();

const std::string& preset_text(const std::string& name);

/// A heading in the gallery and in the manual.
struct PresetGroup {
    std::string title;
    std::vector<std::string> starts;  ///< Of its presets' names.
};

const std::vector<PresetGroup>& preset_groups();
const PresetGroup& group_of(const std::string& preset);
/// Group by group.
std::vector<std::string> grouped_preset_names();

}  // namespace spinodal

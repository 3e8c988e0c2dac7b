#pragma once

#include <filesystem>
#include <string_view>

#include "engine/model/scenario/scenario.hpp"

namespace spinodal {

/// Reads TOML, applies each "key=value" override, and completes the result. An InputError names `source`
/// and the line, or the override, at fault. Paths start from `folder`.
Scenario read_scenario(std::string_view toml, const std::string& source,
                       const std::vector<std::string>& overrides = {},
                       const std::filesystem::path& folder = {}, const KeptFiles& files = {},
                       const Communicator& communicator = {});

/// The keys alone, with no default filled in and no check of one against another.
Scenario read_keys(std::string_view toml);

/// A scenario as someone wrote it, and the folder that its paths start from.
struct ScenarioText {
    std::string toml;
    std::filesystem::path folder;

    bool operator==(const ScenarioText&) const = default;
};

/// Whether a preset has that name, and no file has.
bool is_preset(const std::string& name);
/// Of a file, or of such a preset.
ScenarioText load_text(const std::string& file_or_preset);

/// read_scenario() of that text.
Scenario load_scenario(const std::string& file_or_preset, const std::vector<std::string>& overrides = {},
                       const KeptFiles& files = {}, const Communicator& communicator = {});

/// The same for a scenario that is complete already, whose files are not read again.
Scenario overridden(Scenario scenario, const std::vector<std::string>& overrides, KeptFiles files = {});

/// Sets one key from typed text: a TOML value, or bare words where the key holds text. Empty text unsets
/// an optional key, and removes a definition or a measure. The scenario then needs complete(). Throws
/// KeyError.
void set_key(Scenario& scenario, const std::string& path, const std::string& text);

}  // namespace spinodal

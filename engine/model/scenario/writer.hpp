#pragma once

#include <filesystem>

#include "engine/model/scenario/keys.hpp"

namespace spinodal {

/// TOML that read_scenario() turns back into the same value. A file that lies within the folder that the
/// text is meant for is named relative to it, so that the two can move together.
std::string write_scenario(Scenario scenario, const std::filesystem::path& folder = {});

/// With the files that lie within that folder named relative to it.
Scenario with_paths_from(const std::filesystem::path& folder, Scenario scenario);

/// A key's dotted path and its value, as a file has them.
std::string toml_path(const std::string& path);
std::string toml_value(const Key& key);

/// A key's value as one would type it: text without quotes, a parameter without its range, nothing if unset.
std::string key_text(const Key& key);

struct Difference {
    std::string path;
    std::string text;  ///< The new value.
    Effect effect;
};

/// The keys of `after` whose values `before` does not share.
std::vector<Difference> differences(Scenario before, Scenario after);

/// The differences that bear on a run from here on: "parameters.kappa = 2; time.step removed".
std::string change_text(const Scenario& before, const Scenario& after);

/// The scenario with the keys that concern the display alone taken from another, which has the same fields.
/// What they show may not exist in it.
Scenario with_view_of(Scenario scenario, Scenario other);

}  // namespace spinodal

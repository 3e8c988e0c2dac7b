#pragma once

#include "engine/model/reading/reader.hpp"

namespace spinodal {

/// The text with the fewest changes that make it say that scenario, for a file in that folder. Comments,
/// order and layout stay, and a new key goes to the end of its table.
std::string updated_text(const std::string& text, const Scenario& scenario,
                         const std::filesystem::path& folder);

/// Reads an edit of a scenario's text. A file that it still names is not read again. Throws an InputError.
Scenario read_edit(const ScenarioText& text, Scenario before);

}  // namespace spinodal

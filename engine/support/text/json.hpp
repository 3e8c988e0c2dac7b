#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace spinodal {

using Json = nlohmann::json;

/// Indented, with its line end. A whole number has no decimal point, and one that is not finite is null.
std::string json_text(Json value);

}  // namespace spinodal

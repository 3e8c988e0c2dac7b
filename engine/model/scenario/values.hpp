#pragma once

#include <toml++/toml.h>

#include "engine/model/scenario/keys.hpp"

namespace spinodal {

/// Checks a TOML value against the key's type, bounds and choices, and stores it. Throws KeyError.
void store_value(const Key& key, const toml::node& value);

}  // namespace spinodal

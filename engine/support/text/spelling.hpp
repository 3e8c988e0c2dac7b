#pragma once

#include "engine/support/text/words.hpp"

namespace spinodal {

/// The one of `known` that takes the fewest edits to reach from `typed`. `known` is not empty.
std::string nearest(std::string_view typed, const std::vector<std::string>& known);

/// " Did you mean 'x'?" where one of them is a slip of the finger away, and else nothing.
std::string hint(std::string_view typed, const std::vector<std::string>& known);

/// "a, b, c".
std::string listed(const std::vector<std::string>& words);

}  // namespace spinodal

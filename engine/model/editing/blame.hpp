#pragma once

#include <optional>
#include <string>

namespace spinodal {

/// What the Parser's message says about the place and the cause.
struct Blame {
    std::optional<int> column;  ///< In characters, from 1.
    std::string unknown_name;
};

Blame blame_of(const std::string& problem);

}  // namespace spinodal

#pragma once

#include <string>
#include <string_view>

namespace spinodal {

/// SHA-256, as 64 hexadecimal digits.
std::string digest_of(std::string_view bytes);

}  // namespace spinodal

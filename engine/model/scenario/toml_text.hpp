#pragma once

#include <toml++/toml.h>

namespace spinodal {

/// The place of the last quote of the string that opens there.
std::size_t end_of_string(std::string_view text, std::size_t at);

/// toml::parse, but a key of very many dotted parts is a toml::parse_error too. The library would nest a
/// table for each, and overflow the stack.
toml::table parse_toml(std::string_view text);

}  // namespace spinodal

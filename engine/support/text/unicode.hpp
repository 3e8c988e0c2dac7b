#pragma once

#include <string>
#include <string_view>

namespace spinodal {

/// In UTF-8, from a file in that or in the encoding that its byte-order mark names.
std::string decoded_text(std::string_view bytes);

bool is_utf8(std::string_view text);

/// With each accent as a mark of its own after its letter.
std::string decomposed(std::string_view text);

/// Its first so many characters.
std::string first_characters(std::string_view text, int count);

}  // namespace spinodal

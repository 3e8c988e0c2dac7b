#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spinodal {

std::string_view trimmed(std::string_view text);
/// What stands between its blanks.
std::vector<std::string> words_of(std::string_view text);
/// Of the ASCII letters.
std::string lower_case(std::string_view text);

/// The number that is all of the text but for blanks around it, whatever the locale. For `double` or `int`.
template <typename Number>
std::optional<Number> number_from(std::string_view text);

/// Takes the number that starts the text off it. Where there is none that a double can hold, the text stays.
std::optional<double> take_number(std::string_view& text);

/// The entry at that place, or nothing beyond the end.
inline std::string_view entry_at(const std::vector<std::string>& entries, std::size_t place) {
    return place < entries.size() ? entries[place] : std::string_view();
}

}  // namespace spinodal

#include "engine/support/text/words.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

#include "engine/support/text/pattern.hpp"

namespace spinodal {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\n\r\f\v";
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return text.substr(text.empty() ? 0 : text.find_first_not_of(blanks));
}

std::vector<std::string> words_of(std::string_view text) {
    static const Pattern blanks(R"(\s+)");
    return trimmed(text).empty() ? std::vector<std::string>() : blanks.split(trimmed(text));
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

/// libc++ reads no real numbers with std::from_chars. Old versions of fast_float report no overflow or
/// underflow.
std::optional<double> take_number(std::string_view& text) {
    double number = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
    const std::string_view read = text.substr(0, end - text.data());
    const std::string_view digits = read.substr(0, read.find_first_of("eE"));
    if (error != std::errc() ||
        ((number == 0 || std::isinf(number)) && digits.find_first_of("123456789") != std::string_view::npos))
        return std::nullopt;
    text.remove_prefix(read.size());
    return number;
}

template <typename Number>
std::optional<Number> number_from(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    if constexpr (std::is_integral_v<Number>) {
        Number number{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                        : std::nullopt;
    } else {
        const std::optional<double> number = take_number(text);
        return text.empty() ? number : std::nullopt;
    }
}

template std::optional<double> number_from(std::string_view text);
template std::optional<int> number_from(std::string_view text);

}  // namespace spinodal

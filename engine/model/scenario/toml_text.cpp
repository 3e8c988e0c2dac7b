#include "engine/model/scenario/toml_text.hpp"

#include <algorithm>

namespace spinodal {

std::size_t end_of_string(std::string_view text, std::size_t at) {
    const char quote = text[at];
    const std::string three(3, quote);
    const std::string fence = text.substr(at).starts_with(three) ? three : std::string(1, quote);
    for (at += fence.size(); at < text.size() && !text.substr(at).starts_with(fence); ++at) {
        if (quote == '"' && text[at] == '\\') ++at;
    }
    // Quotes just before three closing ones belong to the string.
    return fence == three ? std::min(text.find_first_not_of(quote, at), text.size()) - 1 : at;
}

toml::table parse_toml(std::string_view text) {
    constexpr int most_parts = 16;
    int parts = 1;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '"' || text[at] == '\'') {
            at = end_of_string(text, at);
        } else if (text[at] == '#') {
            at = std::min(text.find('\n', at), text.size()) - 1;
        } else if (std::string_view("=,\n").find(text[at]) != std::string_view::npos) {
            parts = 1;
        } else if (text[at] == '.' && ++parts > most_parts) {
            const auto line =
                static_cast<toml::source_index>(1 + std::ranges::count(text.substr(0, at), '\n'));
            throw toml::parse_error("A key has at most 16 dotted parts", toml::source_position{line, 1});
        }
    }
    return toml::parse(text);
}

}  // namespace spinodal

#include "engine/support/text/pattern.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pcre2.h>

#include <stdexcept>

namespace spinodal {

Pattern::Pattern(const std::string& expression) {
    int error = 0;
    PCRE2_SIZE place = 0;
    code_.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(), 0, &error,
                              &place, nullptr),
                pcre2_code_free);
    if (!code_) throw std::logic_error("This is no regular expression: " + expression);
}

std::vector<std::string_view> Pattern::find(std::string_view text, std::size_t from) const {
    const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(
        pcre2_match_data_create_from_pattern(code_.get(), nullptr), pcre2_match_data_free);
    if (text.empty()) text = "";  // Older versions refuse a null pointer.
    std::vector<std::string_view> groups;
    if (pcre2_match(code_.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), from, 0, match.get(),
                    nullptr) < 0)
        return groups;
    const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(match.get());
    for (std::uint32_t i = 0; i < pcre2_get_ovector_count(match.get()); ++i, ends += 2)
        groups.push_back(ends[0] == PCRE2_UNSET ? "" : text.substr(ends[0], ends[1] - ends[0]));
    return groups;
}

std::string_view Pattern::group_in(std::string_view text) const {
    const std::vector<std::string_view> groups = find(text);
    return groups.empty() ? "" : groups.at(1);
}

std::vector<std::string> Pattern::split(std::string_view text) const {
    std::vector<std::string> pieces;
    std::size_t start = 0;
    for (auto match = find(text); !match.empty() && !match[0].empty(); match = find(text, start)) {
        pieces.emplace_back(text.data() + start, match[0].data());
        start += pieces.back().size() + match[0].size();
    }
    pieces.emplace_back(text.substr(start));
    return pieces;
}

std::string Pattern::replace(std::string_view text, std::string_view with) const {
    return fmt::format("{}", fmt::join(split(text), with));
}

}  // namespace spinodal

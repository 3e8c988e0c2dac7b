#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace spinodal {

/// A regular expression of PCRE2, on bytes. Several threads may use one at once.
class Pattern {
public:
    explicit Pattern(const std::string& expression);

    /// The first match from that place on, and then its groups. Empty where there is none.
    std::vector<std::string_view> find(std::string_view text, std::size_t from = 0) const;
    bool is_in(std::string_view text) const { return !find(text).empty(); }
    /// The first group of the first match; empty where there is none.
    std::string_view group_in(std::string_view text) const;

    /// What lies before, between and after the matches, which must not be empty.
    std::vector<std::string> split(std::string_view text) const;
    std::string replace(std::string_view text, std::string_view with) const;

private:
    std::shared_ptr<pcre2_real_code_8> code_;
};

}  // namespace spinodal

#include "engine/formula/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace spinodal {
namespace {

/// Levenshtein's distance.
std::size_t edits(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string nearest(std::string_view typed, const std::vector<std::string>& known) {
    const std::string lower = lower_case(typed);
    return *std::min_element(known.begin(), known.end(), [&](const std::string& a, const std::string& b) {
        return edits(lower, lower_case(a)) < edits(lower, lower_case(b));
    });
}

std::string listed(const std::vector<std::string>& words) {
    return fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace spinodal

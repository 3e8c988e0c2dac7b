#include "engine/support/text/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace spinodal {
namespace {

/// Levenshtein's distance, where swapping two neighbours is half an edit. In halves.
std::size_t edits(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    for (std::size_t j = 0; j < row.size(); ++j) row[j] = 2 * j;
    std::vector<std::size_t> above = row;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const std::vector<std::size_t> two_above = std::exchange(above, row);
        row[0] += 2;
        for (std::size_t j = 0; j < to.size(); ++j) {
            row[j + 1] = std::min({above[j] + (from[i] == to[j] ? 0 : 2), above[j + 1] + 2, row[j] + 2});
            if (i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j])
                row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string nearest(std::string_view typed, const std::vector<std::string>& known) {
    const std::string lower = lower_case(typed.substr(0, 200));  // More would only take long.
    return *std::min_element(known.begin(), known.end(), [&](const std::string& a, const std::string& b) {
        return edits(lower, lower_case(a)) < edits(lower, lower_case(b));
    });
}

std::string hint(std::string_view typed, const std::vector<std::string>& known) {
    if (known.empty()) return {};
    const std::string best = nearest(typed, known);
    // One edit from three letters on, and two for eight.
    const std::size_t length = std::min(typed.size(), best.size() + 1);
    const std::size_t allowed = length < 3 ? 0 : std::max<std::size_t>(1, length / 4) * 2;
    const bool close = edits(lower_case(typed.substr(0, 200)), lower_case(best)) <= allowed;
    return close ? fmt::format(" Did you mean '{}'?", best) : "";
}

std::string listed(const std::vector<std::string>& words) {
    return fmt::format("{}", fmt::join(words, ", "));
}

}  // namespace spinodal

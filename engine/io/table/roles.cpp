#include "engine/io/table/roles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/support/text/pattern.hpp"
#include "engine/support/text/spelling.hpp"
#include "engine/support/text/unicode.hpp"

namespace spinodal {
namespace {

using Names = std::vector<std::string>;

std::string bare(const std::string& heading) {
    static const Pattern sigma("σ");
    static const Pattern rest(R"([(\[].*|(\s/|/\s|\sin\s).*|[^a-z0-9])");
    return rest.replace(lower_case(sigma.replace(decomposed(heading), "sigma")), "");
}

/// The columns that match the first pattern that any does.
std::vector<int> candidates(const Names& names, const Names& patterns) {
    static const Pattern line_end("\n");
    std::vector<int> found;
    for (std::size_t rank = 0; rank < patterns.size() && found.empty(); ++rank) {
        const Pattern pattern(patterns[rank]);
        for (int i = 0; i < std::ssize(names); ++i) {
            if (std::ranges::any_of(line_end.split(names[i]),
                                    [&](const std::string& part) { return pattern.is_in(bare(part)); }))
                found.push_back(i);
        }
    }
    return found;
}

Names shown(Names names) {
    for (std::string& name : names) std::ranges::replace(name, '\n', ' ');
    return names;
}

std::vector<int> find_columns(const Roles& roles, const ForeignTable& table, const std::string& path) {
    const Names& names = table.names();
    std::vector<std::vector<int>> found;
    for (const Role& role : roles.all) found.push_back(candidates(names, role.patterns));
    if (names.size() == 2 && !table.has_headings()) return {0, 1};
    // Instruments add up to three columns on the resolution. Headings over so many mean something else.
    const std::size_t most_columns = table.has_headings() ? 4 : 6;
    if (roles.have_usual_order && found[0].empty() && found[1].empty() && names.size() <= most_columns)
        return names.size() == 2 ? std::vector{0, 1} : std::vector{0, 1, 2};
    if (names.size() == 2 && found[0].size() == 1) return {found[0][0], 1 - found[0][0]};
    std::vector<int> places;
    for (const std::vector<int>& each : found) {
        if (each.size() != 1 || std::ranges::count(places, each[0]) > 0) break;
        places.push_back(each[0]);
    }
    if (places.size() >= 2) return places;
    throw AmbiguousColumns(fmt::format("{}: it is not clear which column holds the {}. The columns are: {}",
                                       path, roles.all[places.size()].name, listed(shown(names))),
                           shown(names), roles);
}

int chosen_column(const ForeignTable& table, const std::string& path, const std::string& choice) {
    const Names names = shown(table.names());
    const auto named = std::ranges::find(names, trimmed(choice));
    if (named != names.end()) return static_cast<int>(named - names.begin());
    if (const int number = number_from<int>(choice).value_or(0); number > 0 && number <= std::ssize(names))
        return number - 1;
    throw InputError(fmt::format("{} has no column '{}'. The columns are: {}", path, choice, listed(names)));
}

}  // namespace

std::vector<int> columns_for(const Roles& roles, const ForeignTable& table, const std::string& path,
                             const std::vector<std::string>& choices) {
    if (choices.empty()) return find_columns(roles, table, path);
    if (choices.size() > roles.all.size())
        throw InputError(fmt::format("Choose only two columns of {}: the {} and the {}.", path,
                                     roles.all[0].name, roles.all[1].name));
    std::vector<int> places;
    places.reserve(choices.size());
    for (const std::string& choice : choices) places.push_back(chosen_column(table, path, choice));
    return places;
}

}  // namespace spinodal

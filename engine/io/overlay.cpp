#include "engine/io/overlay.hpp"

#include <fmt/format.h>

#include "engine/io/checkpoint.hpp"
#include "engine/io/hdf5.hpp"
#include "engine/text/pattern.hpp"
#include "engine/text/spelling.hpp"
#include "engine/text/unicode.hpp"

#include <cmath>

namespace spinodal {
namespace {

using Names = std::vector<std::string>;

/// In lower case, without accents, units or punctuation.
std::string bare(const std::string& heading) {
    static const Pattern rest(R"([(\[].*|(\s/|/\s|\sin\s).*|[^a-z0-9])");
    return rest.replace(lower_case(decomposed(heading)), "");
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

std::vector<int> find_columns(const ForeignTable& table, const std::string& path) {
    const Names& names = table.names();
    const std::vector<int> times =
        candidates(names, {"^(time|zeit|temps|tiempo|tempo)$", "^t$",
                           "^(sim|simulation|simulated|physical)time$|^time(s|ms|sec|min|h)$"});
    std::vector<int> energies =
        candidates(names, {"^(total)?freeenergy$|^freieenergie$|^energi[ea]libre$",
                           "^(total)?energ(y|ie|ia)$", "^[fe](tot|total)?$", "energ"});
    if (names.size() == 2 && !table.has_headings()) return {0, 1};
    if (names.size() == 2 && times.size() == 1) energies = {1 - times[0]};
    if (times.size() == 1 && energies.size() == 1 && times != energies) return {times[0], energies[0]};
    throw AmbiguousColumns(fmt::format("{}: it is not clear which column holds the {}. The columns are: {}",
                                       path, times.size() == 1 ? "energy" : "time", listed(shown(names))),
                           shown(names));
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

std::vector<Overlay> read_overlays(const std::filesystem::path& given,
                                   const std::vector<std::string>& columns, const std::string& decimal) {
    const std::filesystem::path path =
        absolute(is_directory(given) ? given / "energy.csv" : given).lexically_normal();
    const bool of_a_run = path.filename() == "energy.csv" || path.filename() == checkpoint_name;
    const std::string name = of_a_run ? path.parent_path().filename() : path.stem();
    if (is_hdf5(path)) return {{name, energy_series(read_checkpoint(path).rows)}};

    const ForeignTable table(path, decimal);
    std::vector<int> places;
    places.reserve(columns.size());
    for (const std::string& choice : columns) places.push_back(chosen_column(table, given, choice));
    auto lists = table.numbers(places.empty() ? find_columns(table, given) : places);
    if (std::ranges::is_sorted(lists[0], std::greater())) std::ranges::for_each(lists, std::ranges::reverse);

    std::vector<Overlay> overlays;
    for (std::size_t i = 0; i < lists[0].size(); ++i) {
        if (std::isnan(lists[0][i] + lists[1][i])) continue;
        if (overlays.empty() || lists[0][i] < overlays.back().energy.times.back())
            overlays.push_back({overlays.empty() ? name : "", {}});
        overlays.back().energy.add(lists[0][i], lists[1][i]);
    }
    if (overlays.empty()) throw InputError(given.string() + " has no line with both a time and an energy.");
    if (overlays.size() == 1 || 4 * overlays.size() <= lists[0].size()) return overlays;

    // So many short runs are one that is out of order.
    std::multimap<double, double> sorted;
    for (const Overlay& piece : overlays) {
        for (std::size_t i = 0; i < piece.energy.times.size(); ++i)
            sorted.emplace(piece.energy.times[i], piece.energy.values[i]);
    }
    Series whole;
    for (const auto& [time, energy] : sorted) whole.add(time, energy);
    return {{name, whole}};
}

Series energy_series(const std::vector<Row>& rows) {
    Series series;
    for (const Row& row : rows) series.add(row.sample.time, row.sample.energy);
    return series;
}

}  // namespace spinodal

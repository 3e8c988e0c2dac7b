#include "engine/io/results/overlay.hpp"

#include <cmath>

#include "engine/io/results/checkpoint.hpp"
#include "engine/io/results/hdf5.hpp"

namespace spinodal {

std::vector<Overlay> read_overlays(const std::filesystem::path& given,
                                   const std::vector<std::string>& columns, const std::string& decimal) {
    const std::filesystem::path path =
        absolute(is_directory(given) ? given / "energy.csv" : given).lexically_normal();
    const bool of_a_run = path.filename() == "energy.csv" || path.filename() == checkpoint_name;
    const std::string name = (of_a_run ? path.parent_path().filename() : path.stem()).string();
    if (is_hdf5(path)) return {{name, energy_series(read_checkpoint(path).rows)}};

    const ForeignTable table(path, decimal);
    const Roles roles{{{"time",
                        {"^(time|zeit|temps|tiempo|tempo)$", "^t$",
                         "^(sim|simulation|simulated|physical)time$|^time(s|ms|sec|min|h)$"}},
                       {"energy",
                        {"^(total)?freeenergy$|^freieenergie$|^energi[ea]libre$", "^(total)?energ(y|ie|ia)$",
                         "^[fe](tot|total)?$", "energ"}}}};
    auto lists = table.numbers(columns_for(roles, table, given.string(), columns));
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

#include "engine/io/csv.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace spinodal {
namespace {

std::string text_cell(const std::string& text) {
    std::string cell;
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return text.empty() ? text : '"' + cell + '"';
}

}  // namespace

std::string energy_header(const std::string& field, std::size_t probes) {
    std::string header = fmt::format("time,free_energy,step,dt,mean_{0},min_{0},max_{0},length_{0}", field);
    for (std::size_t i = 1; i <= probes; ++i) header += fmt::format(",probe{}_{}", i, field);
    return header + ",newton_iterations,cg_iterations";
}

std::string energy_line(const Sample& sample, std::size_t probes) {
    std::string line = fmt::format("{},{},{},{},{},{},{},", sample.time, sample.energy, sample.step,
                                   sample.dt, sample.mean, sample.min, sample.max);
    if (sample.length) line += fmt::format("{}", *sample.length);
    for (const double probe : sample.probes) line += fmt::format(",{}", probe);
    line.append(probes - sample.probes.size(), ',');
    return line + fmt::format(",{},{}", sample.newton_iterations, sample.cg_iterations);
}

std::string energy_csv(const std::string& field, const std::vector<Row>& rows) {
    std::size_t probes = 0;
    for (const Row& row : rows) probes = std::max(probes, row.sample.probes.size());
    const bool changed =
        std::any_of(rows.begin(), rows.end(), [](const Row& row) { return !row.change.empty(); });

    std::string csv = energy_header(field, probes) + (changed ? ",changes\n" : "\n");
    for (const Row& row : rows) {
        csv += energy_line(row.sample, probes);
        // A change starts with a key's name, so no spreadsheet takes it for a formula.
        if (changed) csv += ',' + text_cell(row.change);
        csv += '\n';
    }
    return csv;
}

std::string structure_csv(const StructureFactor& structure, double time) {
    std::string csv = "k,structure_factor,time\n";
    for (std::size_t i = 0; i < structure.k.size(); ++i)
        csv += fmt::format("{},{},{}\n", structure.k[i], structure.s[i], time);
    return csv;
}

}  // namespace spinodal

#include "engine/io/results/csv.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/analysis/grain_table.hpp"
#include "engine/analysis/lengths.hpp"
#include "engine/run/simulation/setup.hpp"

namespace spinodal {
namespace {

/// What follows the header, and what follows each line.
std::pair<std::string, std::string> unit_columns(const Units& units) {
    std::pair<std::string, std::string> columns;
    for (const auto& [name, label] : units.named()) {
        columns.first += fmt::format(",{}_unit", name);
        columns.second += ',' + text_cell(label);
    }
    return columns;
}

}  // namespace

std::string number_cell(double number) {
    return std::isnan(number) ? "" : fmt::format("{}", number);
}

std::string text_cell(const std::string& text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return text.empty() ? text : '"' + cell + '"';
}

std::string energy_header(const Columns& columns) {
    std::string header;
    for (const std::string& name : columns.names()) header += ',' + name;
    return header.substr(1);
}

std::string energy_line(const Columns& columns, const Sample& sample) {
    std::string line;
    std::array<char, 32> cell{};  // A line may have a hundred thousand.
    for (const double value : columns.values(sample)) {
        if (!std::isnan(value))
            line.append(cell.data(), fmt::format_to(cell.data(), FMT_COMPILE("{}"), value));
        line += ',';
    }
    line.pop_back();
    return line;
}

std::string energy_csv(const Scenario& scenario, const std::vector<Row>& rows) {
    const Columns columns(scenario, rows);
    const bool changed =
        std::any_of(rows.begin(), rows.end(), [](const Row& row) { return !row.change.empty(); });
    const auto [unit_names, unit_labels] = unit_columns(scenario.units);

    std::string csv = energy_header(columns) + unit_names + (changed ? ",changes\n" : "\n");
    for (const Row& row : rows) {
        csv += energy_line(columns, row.sample) + unit_labels;
        if (changed) csv += ',' + text_cell(row.change);
        csv += '\n';
    }
    return csv;
}

std::string structure_csv(const StructureFactor& structure, double time, const Units& units) {
    const auto [unit_names, unit_labels] = unit_columns(units);
    std::string csv = "k,structure_factor,time" + unit_names + '\n';
    for (std::size_t i = 0; i < structure.k.size(); ++i)
        csv += fmt::format("{},{},{}{}\n", structure.k[i], structure.s[i], time, unit_labels);
    return csv;
}

std::string structures_csv(const Scenario& scenario, const std::vector<Row>& rows) {
    std::string csv = "time,field,k,structure_factor,scaled_k,scaled_structure_factor\n";
    for (const Row& row : rows) {
        for (std::size_t field = 0; row.structures && field < scenario.field_count(); ++field) {
            const StructureFactor& plain = (*row.structures)[field];
            const StructureFactor scaled = rescaled(plain, grid_of(scenario));
            for (std::size_t i = 0; i < plain.k.size(); ++i) {
                csv +=
                    fmt::format("{},{},{},{},{},{}\n", row.sample.time, scenario.field_names()[field],
                                plain.k[i], plain.s[i], number_cell(scaled.k[i]), number_cell(scaled.s[i]));
            }
        }
    }
    return csv;
}

std::string grains_csv(const Grid& grid, std::span<const double> labels) {
    const double cell_volume = grid.volume() / static_cast<double>(grid.cells());
    std::string text = "grain,volume,neighbour_count,neighbours\n";
    for (const auto& [number, grain] : grain_table(grid, labels))
        text += fmt::format("{},{},{},{}\n", number, static_cast<double>(grain.cells) * cell_volume,
                            grain.neighbours.size(), fmt::join(grain.neighbours, " "));
    return text;
}

}  // namespace spinodal

#include "engine/io/csv.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace spinodal {
namespace {

/// An apostrophe keeps a spreadsheet from taking it for a formula.
std::string text_cell(const std::string& text) {
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return text.empty() ? text : '"' + cell + '"';
}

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

std::string energy_header(const std::vector<std::string>& fields, std::size_t probes) {
    std::string header = "time,free_energy,step,dt";
    for (const std::string& field : fields) {
        header += fmt::format(",mean_{0},min_{0},max_{0},length_{0}", field);
        for (std::size_t i = 1; i <= probes; ++i) header += fmt::format(",probe{}_{}", i, field);
    }
    return header + ",newton_iterations,cg_iterations";
}

std::string energy_line(const Sample& sample, std::size_t probes) {
    std::string line = fmt::format("{},{},{},{}", sample.time, sample.energy, sample.step, sample.dt);
    for (const FieldFigures& field : sample.fields) {
        line += fmt::format(",{},{},{},", field.mean, field.min, field.max);
        if (field.length) line += fmt::format("{}", *field.length);
        for (const double probe : field.probes) line += fmt::format(",{}", probe);
        line.append(probes - field.probes.size(), ',');
    }
    return line + fmt::format(",{},{}", sample.newton_iterations, sample.cg_iterations);
}

std::string energy_csv(const Scenario& scenario, const std::vector<Row>& rows) {
    std::size_t probes = 0;
    for (const Row& row : rows) probes = std::max(probes, row.sample.fields.front().probes.size());
    const bool changed =
        std::any_of(rows.begin(), rows.end(), [](const Row& row) { return !row.change.empty(); });
    const auto [unit_names, unit_labels] = unit_columns(scenario.units);

    std::string csv =
        energy_header(scenario.field_names(), probes) + unit_names + (changed ? ",changes\n" : "\n");
    for (const Row& row : rows) {
        csv += energy_line(row.sample, probes) + unit_labels;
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

}  // namespace spinodal

#include "engine/device/workbench/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <variant>

#include "engine/io/results/csv.hpp"
#include "engine/support/text/json.hpp"

namespace spinodal {
namespace {

using Cell = std::variant<double, std::string>;

std::vector<std::pair<const char*, Cell>> cells_of(const Standings& standings, const Standing& row) {
    return {{"name", row.variant.name},
            {"microseconds", row.microseconds},
            {"gigabytes_per_second", row.gigabytes_per_second},
            {"error", row.error},
            {"reason", row.reason},
            {"change", row.variant.change},
            {"size", static_cast<double>(standings.transform.size[0])},
            {"batch", static_cast<double>(standings.transform.batch)},
            {"type", standings.type()},
            {"precision", standings.precision()},
            {"device", standings.device}};
}

/// Three digits, or all that come before the point.
std::string rounded(double value) {
    return fmt::format("{:.{}f}", value, std::max(0, 2 - static_cast<int>(std::floor(std::log10(value)))));
}

}  // namespace

std::string standings_csv(const Standings& standings) {
    std::vector<std::string> line;
    for (const auto& [name, cell] : cells_of(standings, {})) line.emplace_back(name);
    std::string text = fmt::format("{}\n", fmt::join(line, ","));
    for (const Standing& row : standings.rows) {
        line.clear();
        for (const auto& [name, cell] : cells_of(standings, row))
            line.push_back(cell.index() == 0 ? number_cell(std::get<0>(cell)) : text_cell(std::get<1>(cell)));
        text += fmt::format("{}\n", fmt::join(line, ","));
    }
    return text;
}

std::string standings_json(const Standings& standings) {
    Json list = Json::array();
    for (const Standing& row : standings.rows) {
        Json& entry = list.emplace_back();
        for (const auto& [name, cell] : cells_of(standings, row))
            entry[name] = std::visit([](const auto& value) { return Json(value); }, cell);
    }
    return json_text(list);
}

std::array<std::string, 3> figure_texts(const Standing& row) {
    if (std::isnan(row.microseconds)) return {};
    return {rounded(row.microseconds), rounded(row.gigabytes_per_second),
            row.error == 0 ? "0" : fmt::format("{:.1e}", row.error)};
}

}  // namespace spinodal

#include "engine/io/results/history_table.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/analysis/slots_of_rows.hpp"
#include "engine/io/results/columns.hpp"

namespace spinodal {
namespace {

constexpr const char* measures_group = "measures/";

std::string structure_name(std::int64_t row, const RunField& field) {
    return fmt::format("structures/{}/{}", row, field.name);
}

void exchange(const Archive& archive, StructureFactor& structure) {
    archive("k", structure.k);
    archive("s", structure.s);
    archive("modes", structure.modes);
    if (structure.s.size() != structure.k.size() || structure.modes.size() != structure.k.size())
        archive.refuse("s");
}

}  // namespace

SavedValues history_table(const Scenario& scenario, const std::vector<Row>& rows) {
    const Columns columns(scenario, rows);
    const std::vector<std::string> names = columns.names(measures_group);
    SavedValues table;
    const Archive archive = Archive::saving(table).part("history");
    std::vector<std::vector<double>> lists(names.size());
    for (std::vector<double>& list : lists) list.reserve(rows.size());
    std::vector<double> numbers;
    for (Row row : rows) {
        match_slots(row, scenario);
        const std::vector<double> values = columns.values(row.sample);
        for (std::size_t i = 0; i < values.size(); ++i) lists[i].push_back(values[i]);
        numbers.push_back(static_cast<double>(row.number));
        if (!row.change.empty()) table.texts[fmt::format("history/changes/{}", row.number)] = row.change;
        for (std::size_t i = 0; row.structures && i < row.structures->size(); ++i) {
            StructureFactor structure = (*row.structures)[i];
            exchange(archive.part(structure_name(row.number, scenario.run_fields()[i])), structure);
        }
    }
    archive("row", numbers);
    for (std::size_t i = 0; i < names.size(); ++i) table.numbers["history/" + names[i]] = std::move(lists[i]);
    return table;
}

std::int64_t whole_number(double stored) {
    if (!(std::abs(stored) < 0x1p53))
        throw InputError("The checkpoint is damaged: the number of a row is not sound.");
    return static_cast<std::int64_t>(stored);
}

std::vector<Row> rows_of_table(const Scenario& scenario, const SavedValues& table) {
    const Archive archive = Archive::loading(table).part("history");
    std::size_t probes = 0;
    while (
        table.numbers.contains(fmt::format("history/probe{}_{}", probes + 1, scenario.field_names().front())))
        ++probes;
    // Earlier rows may have measures that the scenario has lost since.
    std::vector<std::string> measures;
    std::ranges::transform(scenario.measures, std::back_inserter(measures), &Definition::name);
    const std::string group = std::string("history/") + measures_group;
    for (const auto& [name, list] : table.numbers) {
        if (name.starts_with(group) && std::ranges::count(measures, name.substr(group.size())) == 0)
            measures.push_back(name.substr(group.size()));
    }
    const Columns columns(scenario.field_names(), probes, measures);
    std::vector<double> numbers;
    archive("row", numbers);
    if (numbers.empty()) archive.refuse("row");
    std::vector<std::vector<double>> lists;
    for (const std::string& name : columns.names(measures_group)) {
        archive(name, lists.emplace_back());
        if (lists.back().size() != numbers.size()) archive.refuse(name);
    }

    std::vector<Row> rows;
    for (std::size_t place = 0; place < numbers.size(); ++place) {
        std::vector<double> values;
        values.reserve(lists.size());
        for (const std::vector<double>& list : lists) values.push_back(list[place]);
        Row& row = rows.emplace_back(Row{columns.sample(values), {}, whole_number(numbers[place])});
        if (const auto change = table.texts.find(fmt::format("history/changes/{}", row.number));
            change != table.texts.end())
            row.change = change->second;
        if (!table.numbers.contains("history/" + structure_name(row.number, scenario.run_fields().front()) +
                                    "/k"))
            continue;
        std::vector<StructureFactor> structures;
        for (const RunField& field : scenario.run_fields())
            exchange(archive.part(structure_name(row.number, field)), structures.emplace_back());
        row.structures = std::make_shared<const std::vector<StructureFactor>>(std::move(structures));
    }
    return rows;
}

}  // namespace spinodal

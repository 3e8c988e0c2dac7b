#include "engine/run/study/fit_unknowns.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "engine/model/reading/reader.hpp"
#include "engine/model/scenario/keys.hpp"
#include "engine/model/scenario/writer.hpp"
#include "engine/support/text/pattern.hpp"
#include "engine/support/text/words.hpp"

namespace spinodal {

namespace {

[[noreturn]] void refuse(const std::string& key, const std::string& problem) {
    throw InputError(fmt::format("--vary {}: {}", key, problem));
}

/// `indices` is empty for all entries.
std::vector<Unknown> entries_of(const std::string& key, const Table& table, std::size_t number,
                                const std::string& indices) {
    const std::size_t columns = std::max<std::size_t>(table.columns, 1);
    const auto mirror = [&](std::size_t i) { return i % columns * columns + i / columns; };
    bool is_symmetric = indices.empty() && table.columns == table.rows();
    double scale = 0;
    for (std::size_t i = 0; i < table.entries.size(); ++i) {
        is_symmetric = is_symmetric && table.entries[i] == table.entries[mirror(i)];
        scale = std::max(scale, std::abs(table.entries[i]));
    }
    std::vector<Unknown> found;
    for (std::size_t i = 0; i < table.entries.size(); ++i) {
        const std::string own = table.columns == 0 ? fmt::format("[{}]", i + 1)
                                                   : fmt::format("[{},{}]", i / columns + 1, i % columns + 1);
        if ((!indices.empty() && own != indices) || (is_symmetric && mirror(i) < i)) continue;
        const std::vector places = is_symmetric ? std::vector{i, mirror(i)} : std::vector{i};
        found.push_back({.key = key,
                         .name = table.name + own,
                         .value = table.entries[i],
                         .scale = scale > 0 ? scale : 1,
                         .places = places,
                         .set = [=](Scenario& scenario, double value) {
                             for (const std::size_t place : places)
                                 scenario.tables[number].entries[place] = value;
                         }});
    }
    if (found.empty()) refuse(key, "the table has no such entry");
    return found;
}

Unknown of_parameter(const std::string& key, const Parameter& parameter, std::size_t number) {
    if (!parameter.schedule.empty()) refuse(key, "it is a formula. Vary the parameters that it uses");
    const Range range{parameter.min.value_or(-INFINITY), parameter.max.value_or(INFINITY)};
    const double value = std::clamp(parameter.value, range.low, range.high);
    const double of_range = std::isfinite(range.width()) ? range.width() / 10 : 1;
    return {.key = key,
            .name = parameter.name,
            .value = value,
            .range = range,
            .scale = value != 0 ? std::abs(value) : of_range,
            .set = [=](Scenario& scenario, double chosen) { scenario.parameters[number].value = chosen; }};
}

Unknown of_coefficient(const std::string& key, const Key& found) {
    const std::optional<double> value =
        found.formula && found.effect == Effect::live ? number_from<double>(key_text(found)) : std::nullopt;
    if (!value)
        refuse(key,
               "only parameters, tables and coefficients that are plain numbers can be fitted. Make it a "
               "formula of a parameter, and vary that");
    static const Pattern never_negative(R"(\.(kappa|mobility|kT|long_range|viscosity|drag)$)");
    return {
        .key = key,
        .name = key,
        .value = *value,
        .range = {never_negative.is_in(key) ? 0 : -INFINITY, INFINITY},
        .scale = *value != 0 ? std::abs(*value) : 1,
        .set = [=](Scenario& scenario, double chosen) { set_key(scenario, key, fmt::format("{}", chosen)); }};
}

}  // namespace

std::vector<Unknown> unknowns_of(Scenario scenario, const std::vector<std::string>& keys) {
    constexpr std::size_t most = 200;
    std::vector<Unknown> all;
    for (const std::string& key : keys) {
        const std::string bare = Pattern(R"(\s)").replace(key, "");
        std::string path = bare.substr(0, bare.find('['));
        const std::string indices = bare.substr(path.size());
        if (path.find('.') == std::string::npos)
            path.insert(
                0, std::ranges::count(scenario.tables, path, &Table::name) > 0 ? "tables." : "parameters.");
        const Key found = find_key(scenario, path);
        if (auto* const* table = std::get_if<Table*>(&found.slot)) {
            std::ranges::move(entries_of(key, **table, *table - scenario.tables.data(), indices),
                              std::back_inserter(all));
        } else if (!indices.empty()) {
            refuse(key, "it is no table");
        } else if (auto* const* parameter = std::get_if<Parameter*>(&found.slot)) {
            all.push_back(of_parameter(key, **parameter, *parameter - scenario.parameters.data()));
        } else {
            all.push_back(of_coefficient(key, found));
        }
        if (std::ranges::count(all, all.back().name, &Unknown::name) > 1) refuse(key, "it is varied twice");
        if (all.size() > most) refuse(key, fmt::format("a fit has at most {} unknowns", most));
    }
    if (all.empty()) throw InputError("Name at least one key to vary, such as parameters.kappa.");
    return all;
}

}  // namespace spinodal
